"""What else the observations could say, when a step of the life cycle fails. The likeliest come
first, and the search keeps one only if the life cycle then gets further."""

import json
from collections.abc import Iterator
from typing import Any

from providergen.document import dig
from providergen.infer.fields import Field
from providergen.model import Operation, Type, Wire, walk
from providergen.model.settings import ObservedFor, observable
from providergen.observations.records import Fact, Record, WirePath
from providergen.observations.verdicts import Step
from providergen.probe import update_candidates
from providergen.probe.life_cycle import FailedStep
from providergen.sandbox.inputs import Input
from providergen.sandbox.prober import Prober
from providergen.traffic.settings import is_name_of_a_field, places_of
from providergen.values.comparison import ReadBack, includes, is_masked, read_back_of

# Whether a create overwrites is never settled by a life cycle that passes.
_GUESSES_THAT_A_STEP_TESTS = {
    Step.CREATE: ("id_from", "match_by", "created_status", "state"),
    Step.UPDATE: ("state",),
    Step.DESTROY: ("state",),
    Step.GONE: ("match_by",),
}


def candidates(prober: Prober, failure: FailedStep) -> Iterator[Record]:
    if failure.step is Step.IMPORT:
        yield from _filled_in(failure)
    if failure.step is Step.CREATE:
        yield from _wrong_defaults(prober, failure)
        yield from _always_new(prober, failure)
    yield from _derived(prober, failure)
    if failure.step is Step.REMOVE and failure.inputs:
        yield from _ways_to_clear(failure)
    if failure.step in (Step.CREATE, Step.UPDATE) and not failure.refusal:
        for input_ in sorted(failure.inputs, key=lambda input_: input_.path):
            yield from _ways_to_read(prober, failure, input_)
    # A create sends what it cannot carry in an update.
    if failure.step is Step.UPDATE or (failure.step is Step.CREATE and failure.remote):
        yield from update_candidates.ways_to_update(prober, failure)
    if not failure.inputs and not failure.refusal:
        yield from _other_guesses(failure)


def _setting(path: WirePath, **settings: Any) -> Record:
    return Record(settings={path: settings})


def _facts(fact: Fact, inputs: list[Input]) -> Record:
    return Record({input_.field.wire_path: frozenset({fact}) for input_ in inputs})


def _filled_in(failure: FailedStep) -> Iterator[Record]:
    unset = [input_ for input_ in failure.inputs if input_ not in failure.picks]
    if unset:
        yield _facts(Fact.FILLED_IN, unset)


def _wrong_defaults(prober: Prober, failure: FailedStep) -> Iterator[Record]:
    """A default may be wrong only beside some other value, so no create showed that."""
    with_default = [path for path, a in walk(failure.resource.attributes) if a.default is not None]
    inputs = filter(None, map(prober.probed.by_path.get, with_default))
    unset = [input_ for input_ in inputs if input_ not in failure.picks]
    refusal = failure.refusal
    blamed = [e for e in unset if e.top in failure.inputs or (refusal and refusal.names(e))]
    for wrong in (blamed, unset if refusal else []):
        if wrong:
            yield _facts(Fact.WRONG_DEFAULT, wrong)


def _always_new(prober: Prober, failure: FailedStep) -> Iterator[Record]:
    """With no list, only its status can tell the provider that a create made a new object."""
    write = failure.remote.stored.write if failure.remote else None
    overwrites = prober.results.settings.get((), {}).get("create_overwrites")
    if write and write.status < 300 and (prober.sandbox.newness.makes_twins or overwrites is False):
        yield _setting((), created_status=write.status)


def _derived(prober: Prober, failure: FailedStep) -> Iterator[Record]:
    """The engine remembers each output that an update changed, though the plan kept it."""
    names = failure.remote.stored.memory.get("derived", ()) if failure.remote else ()
    fields = [field for field in prober.probed.root.members if field.name in names]
    if fields:
        yield Record({field.wire_path: frozenset({Fact.MOVES}) for field in fields})


def _ways_to_clear(failure: FailedStep) -> Iterator[Record]:
    for way in ("null", "empty", "omit"):
        yield Record(settings={e.field.wire_path: {"clear": [way]} for e in failure.inputs})


def _ways_to_read(prober: Prober, failure: FailedStep, top: Input) -> Iterator[Record]:
    """For each value in it that the read does not have as it was sent."""
    remote = failure.remote
    results = prober.seen(remote).values() if remote else ()
    for input_, sent, shown, _ in results:
        if input_.top is not top or sent is None or sent == shown or input_.members:
            continue
        path = input_.field.wire_path
        if input_ is top and remote and read_back_of(sent, shown) is not ReadBack.KEPT:
            for place in sorted(places_of(sent, remote.read.wire, prober.probed.root)):
                if not isinstance(sent, bool):
                    yield _setting(path, read_path=list(place))
        yield from (_setting(path, **way) for way in _ways_to_compare(input_.field, sent, shown))
        was_shown = prober.results.has(input_, Fact.ACCEPTED, Fact.UPDATED)
        if failure.step is Step.CREATE and not was_shown:
            if shown is None:
                yield _setting(path, may_be_absent=True)
            elif input_.given is not None or read_back_of(sent, shown) is ReadBack.HIDDEN:
                yield _facts(Fact.NEVER_RETURNED, [input_])
    if top.attribute.type in (Type.LIST, Type.SET) and top.members and remote:
        yield _setting(top.field.wire_path, server_adds=True)
        yield _facts(Fact.NORMALISED, [top])


def _ways_to_compare(field: Field, sent: Any, shown: Any) -> Iterator[dict[str, Any]]:
    if isinstance(sent, dict) and field.shape.type in (Type.MAP, Type.JSON):
        hidden = [key for key in sent if dig(shown, [key]) is None or is_masked(dig(shown, [key]))]
        is_named = all(map(is_name_of_a_field, hidden))
        if hidden and is_named and len(hidden) < len(sent):
            yield {"unread_keys": sorted(hidden)}
        if isinstance(shown, dict) and shown.keys() - sent.keys():
            yield {"merges": True}
    if isinstance(sent, dict | list) and includes(shown, sent):
        yield {"server_adds": True}
    if isinstance(sent, str) and shown is not None and includes(shown, sent):
        meanings = ("duration", "timestamp", "quantity", "json")
        yield from ({"compare_as": meaning} for meaning in meanings)


def _other_guesses(failure: FailedStep) -> Iterator[Record]:
    """Each guessed setting knows what else it could be."""
    known = observable(ObservedFor.RESOURCE, Operation, Wire) | {"state"}
    keys = known.intersection(_GUESSES_THAT_A_STEP_TESTS.get(failure.step, ()))
    for reason in failure.resource.reasons:
        key = reason.about.rpartition(".")[2]
        if key in keys and not reason.overruled:
            yield from (_setting((), **{key: json.loads(other)}) for other in reason.candidates)
