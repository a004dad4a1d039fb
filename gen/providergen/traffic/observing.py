"""HAR files to a file of observations."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from providergen.config import Config, load_config
from providergen.config.observations import Departure, Fact, Table, dump_observations
from providergen.document import read
from providergen.findings import Finding, InputError, Severity, unusable
from providergen.infer import infer
from providergen.infer.coherence import descendants
from providergen.infer.fields import Field
from providergen.infer.resources import decided_fields
from providergen.model import Model
from providergen.pipeline import open_spec
from providergen.spec import Api, Encoding
from providergen.traffic.conformance import UNCHECKED, Conformance
from providergen.traffic.departures import departures
from providergen.traffic.facts import facts_of
from providergen.traffic.har import read_har
from providergen.traffic.histories import changes_of
from providergen.traffic.routing import Match, match_recording
from providergen.traffic.wire import schema_at, wire_path

_ADVICE = {
    Fact.IGNORED: "a create sent one value, and an unrelated one came back.",
    Fact.NORMALISED: "it comes back in another form. Say how with `normalize`, `unordered`, "
    "`server_adds` or `unread_keys`.",
    Fact.NEVER_RETURNED: "no read shows it, whatever the spec says. Set `read_back: false`.",
}


@dataclass(frozen=True)
class Observed:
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
    """Whether the config names the file that was written."""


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
    findings = [*_missing_bodies(matches), *_refusable(matches, conformance)]
    built = {resource.name for resource in inference.model.resources}
    called = {match.operation for match in matches if match.call.succeeded}
    facts, names = {}, []
    for choice in inference.resources:
        if choice.name in built and called & {choice.lifecycle.create, choice.lifecycle.update}:
            root = decided_fields(choice, inference.survey)
            if seen := facts_of(root, changes_of(root.subject, matches)):
                facts[str(choice.lifecycle.create)] = seen
                names.append(choice.name)
                for field in descendants(root):
                    findings += _notes(field, seen.get(field.wire_path, frozenset()))
    departed = departures(matches, conformance)
    _write(out, dump_observations(facts, departed))
    named = loaded.settings.observations
    return Observed(
        calls=sum(map(len, recorded.values())),
        matched=len(matches),
        failed=sum(not match.call.succeeded for match in matches),
        resources=tuple(names),
        departures=departed,
        findings=tuple(dict.fromkeys(findings)),
        before=inference.model,
        after=_informed(api, loaded, out),
        is_named=named is not None and Path(loaded.locate(named)).resolve() == out.resolve(),
    )


def _observing(config: Config, file: Path | None) -> Config:
    settings = config.settings.model_copy(update={"observations": file and str(file.resolve())})
    return replace(config, settings=settings)


def _informed(api: Api, config: Config, out: Path) -> Model:
    return infer(api, _observing(config, out)).model


def _check_replaceable(out: Path) -> None:
    if not out.is_file() or not out.stat().st_size:
        return
    try:
        data = read(out).data
    except InputError:
        data = None
    if not isinstance(data, dict) or data.keys() != {"format", "resources", "responses"}:
        message = "this is not a file of observations, so it is left alone. Name another with -o."
        raise unusable("output", message, str(out))


def _write(out: Path, text: str) -> None:
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_text(text, encoding="utf-8", newline="\n")
    except OSError as error:
        raise unusable("output", f"cannot write this: {error.strerror}.", str(out)) from error


def _missing_bodies(matches: list[Match]) -> Iterator[Finding]:
    expected = [
        call
        for call, operation, _ in matches
        if call.status in (200, 201)
        and operation.response
        and operation.response.encoding is Encoding.JSON
    ]
    if missing := sum(call.returned is None for call in expected):
        message = (
            f"{missing:,} of {len(expected):,} responses have no JSON body in the recording, and "
            "show nothing. Save it with content."
        )
        yield Finding("no-content", Severity.WARNING, message)


def _refusable(matches: list[Match], conformance: Conformance) -> Iterator[Finding]:
    """The requests that the API took, and that the spec says it would not."""
    for match in (match for match in matches if match.call.succeeded):
        operation = match.operation
        body = operation.request.schema if operation.request else None
        for fault in conformance.of_request(match):
            if fault.keyword == UNCHECKED:
                yield operation.at.warning(UNCHECKED, f"{operation}: {fault.detail}.")
            if fault.is_null or fault.keyword in ("requestBody", UNCHECKED):
                continue
            path, schema = wire_path(body, fault.steps), schema_at(body, fault.steps)
            what = f'parameter "{fault.parameter}"' if fault.parameter else ".".join(path)
            message = f"{operation} succeeded, though {what or 'its body'} broke `{fault.keyword}`."
            at = schema.at if schema and not fault.parameter else operation.at
            yield at.warning("spec-too-strict", message)


def _notes(field: Field, facts: frozenset[Fact]) -> Iterator[Finding]:
    for fact in sorted(facts & _ADVICE.keys()):
        if fact is not Fact.NEVER_RETURNED or field.is_read_back:
            name, rule = field.subject.name, fact.replace("_", "-")
            yield Finding(rule, Severity.NOTE, _ADVICE[fact], name, field.path)
