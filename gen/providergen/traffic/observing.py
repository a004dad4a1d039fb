"""HAR files to a file of observations."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from providergen.config import Config, load_config
from providergen.config.observations import SECTIONS, Departure, Record, Table, dump_observations
from providergen.document import read
from providergen.findings import Finding, InputError, unusable
from providergen.infer import infer
from providergen.infer.coherence import descendants
from providergen.infer.resources import decided_fields
from providergen.model import Model
from providergen.pipeline import open_spec
from providergen.spec import Api
from providergen.traffic.conformance import Conformance
from providergen.traffic.departures import departures
from providergen.traffic.facts import facts_of
from providergen.traffic.har import read_har
from providergen.traffic.histories import changes_of
from providergen.traffic.remarks import advice_on, missing_bodies, refusable
from providergen.traffic.routing import match_recording


@dataclass(frozen=True)
class Observed:
    text: str
    """For the file."""
    calls: int
    matched: int
    failed: int
    """Of those matched, the ones that did not succeed."""
    resources: tuple[str, ...]
    departures: Table[Departure]
    findings: tuple[Finding, ...]
    before: Model
    """What the spec and the config give with no observations."""
    after: Model
    is_named: bool
    """Whether the config names the file that it is for."""


def observe(
    spec: str | None,
    config: str | None,
    recordings: Iterable[str],
    out: Path,
    overlays: Iterable[str] = (),
    allow_remote_refs: bool = False,
) -> Observed:
    _check_replaceable(out)
    loaded = load_config(config)
    recorded = {path: read_har(path) for path in recordings}
    api = open_spec(spec, loaded, overlays, allow_remote_refs)
    if not api.is_callable:
        raise unusable("usage", "these schemas describe no HTTP API.", api.files.entry.name)
    matches = []
    for path, calls in recorded.items():
        if not (found := match_recording(api, calls)):
            message = f"none of its {len(calls):,} calls is an operation of this spec."
            raise unusable("har", message, path)
        matches += found
    if all(match.call.started for match in matches):
        matches.sort(key=lambda match: match.call.started)

    inference = infer(api, _observing(loaded, None))
    if inference.survey.unmatched:
        raise InputError(*inference.survey.unmatched)
    conformance = Conformance(api)
    findings = [*missing_bodies(matches), *refusable(matches, conformance)]
    built = {resource.name for resource in inference.model.resources}
    called = {match.operation for match in matches if match.call.succeeded}
    facts, names = {}, []
    for choice in inference.resources:
        if choice.name in built and called & {choice.lifecycle.create, choice.lifecycle.update}:
            root = decided_fields(choice, inference.survey)
            if seen := facts_of(root, changes_of(root.subject, matches)):
                facts[str(choice.lifecycle.create)] = Record(seen)
                names.append(choice.name)
                for field in descendants(root):
                    findings += advice_on(field, seen.get(field.wire_path, frozenset()))
    departed = departures(matches, conformance)
    text = dump_observations(facts, departed)
    named = loaded.settings.observations
    return Observed(
        text=text,
        calls=sum(map(len, recorded.values())),
        matched=len(matches),
        failed=sum(not match.call.succeeded for match in matches),
        resources=tuple(names),
        departures=departed,
        findings=tuple(dict.fromkeys(findings)),
        before=inference.model,
        after=_informed(api, loaded, text),
        is_named=named is not None and Path(loaded.locate(named)).resolve() == out.resolve(),
    )


def _observing(config: Config, file: Path | None) -> Config:
    settings = config.settings.model_copy(update={"observations": file and str(file.resolve())})
    return replace(config, settings=settings)


def _informed(api: Api, config: Config, text: str) -> Model:
    with TemporaryDirectory() as folder:
        (file := Path(folder, "observations.yaml")).write_text(text, encoding="utf-8")
        return infer(api, _observing(config, file)).model


def _check_replaceable(out: Path) -> None:
    if not out.is_file() or not out.stat().st_size:
        return
    try:
        data = read(out).data
    except InputError:
        data = None
    if not isinstance(data, dict) or not {"format", "resources"} <= data.keys() <= {*SECTIONS}:
        message = "this is not a file of observations, so it is left alone. Name another with -o."
        raise unusable("output", message, str(out))
