"""HAR files to a file of observations."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from providergen.config import Config, load_config
from providergen.findings import Finding, InputError, unusable
from providergen.infer import infer
from providergen.infer.context import ApiContext
from providergen.infer.fields import Field, descendants
from providergen.infer.opening import open_spec
from providergen.infer.resources import decided_fields
from providergen.infer.selection import SelectedResource
from providergen.model import Model, Resource
from providergen.observations.learner import Proof
from providergen.observations.records import Departure, Record, Table
from providergen.traffic.conformance import Conformance
from providergen.traffic.departures import departures
from providergen.traffic.facts import RECORDING, learn_from
from providergen.traffic.har import read_har
from providergen.traffic.histories import changes_of
from providergen.traffic.paging import recorded_paging
from providergen.traffic.recorded_settings import add_settings, envelope_of, note_required
from providergen.traffic.remarks import advice_on, missing_bodies, refusable
from providergen.traffic.routing import Match, match_recording
from providergen.traffic.store import Store, observing, parsed


@dataclass(frozen=True)
class ObserveResult:
    store: Store
    config: Config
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


def observe(
    spec: str | None,
    config: str | None,
    recordings: Iterable[str],
    out: Path,
    overlays: Iterable[str] = (),
    allow_remote_refs: bool = False,
) -> ObserveResult:
    store = Store(out)
    loaded = load_config(config)
    recorded = {path: read_har(path) for path in recordings}
    api = open_spec(spec, loaded, overlays, allow_remote_refs)
    if api.is_cloud_control:
        raise unusable("usage", "this needs an OpenAPI spec.", api.files.entry.name)
    matches = []
    for path, calls in recorded.items():
        found = match_recording(api, calls)
        if not found:
            message = f"none of its {len(calls):,} calls is an operation of this spec."
            raise unusable("har", message, path)
        matches += found
    if all(match.call.started for match in matches):
        matches.sort(key=lambda match: match.call.started)

    inference = infer(api, observing(loaded, None))
    if inference.context.unmatched:
        raise InputError(*inference.context.unmatched)
    conformance = Conformance(api)
    findings = [*missing_bodies(matches), *refusable(matches, conformance)]
    built = {resource.name: resource for resource in inference.model.resources}
    called = {match.operation for match in matches if match.call.succeeded}
    # What the probe found stands, since it made its calls on purpose.
    store.records = {key: record for key, record in store.records.items() if record.is_probed}
    names = []
    for choice in inference.resources:
        if choice.name in built and called & set(choice.lifecycle.operations.values()):
            root, record = _learnt(choice, built[choice.name], inference.context, matches)
            if record.facts or record.settings:
                store.records.setdefault(str(choice.lifecycle.create), record)
                names.append(choice.name)
                for field in (f for f in descendants(root) if f.wire_path not in record.settings):
                    findings += advice_on(field, record.facts.get(field.wire_path, frozenset()))
    store.responses = departed = departures(matches, conformance)
    return ObserveResult(
        store=store,
        config=loaded,
        calls=sum(map(len, recorded.values())),
        matched=len(matches),
        failed=sum(not match.call.succeeded for match in matches),
        resources=tuple(names),
        departures=departed,
        findings=tuple(dict.fromkeys(findings)),
        before=inference.model,
        after=store.model(api, loaded),
    )


def _learnt(
    choice: SelectedResource, resource: Resource, context: ApiContext, matches: list[Match]
) -> tuple[Field, Record]:
    root = decided_fields(choice, context)
    envelope = envelope_of(root, matches)
    if envelope:
        record = Record(settings={(): {envelope.key: envelope.value}})
        seen = parsed({str(choice.lifecycle.create): record})
        root = decided_fields(choice, replace(context, observations=seen))
    changes = changes_of(root.subject, matches)
    learner = learn_from(root, changes)
    if envelope:
        learner.set((), envelope.key, envelope.value, Proof(RECORDING, envelope.calls))
    add_settings(learner, root, changes)
    note_required(learner, root, matches)
    listing = resource.list_operation
    if listing and (paging := recorded_paging(root, listing, matches)):
        learner.set((), "paging", paging, Proof(RECORDING, (f"{listing} 200",)))
    return root, learner.record()
