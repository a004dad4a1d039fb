"""How is a value removed? Each way is tried until one gives what a create without it gave."""

from functools import partial
from typing import Any

from providergen.model import Flag, Type
from providergen.observations.learner import Proof
from providergen.observations.records import Fact
from providergen.probe.updated_object import UpdatedObject
from providergen.sandbox.answers import Refusal
from providergen.sandbox.inputs import LEFT_OUT, Input, Picks, is_taken_by_update
from providergen.sandbox.prober import Prober
from providergen.values.comparison import (
    ReadBack,
    is_blank,
    is_zero,
    read_back_of,
)

# `merge` is `empty` for a map that the server merges: each key is sent as null.
_WAYS = ("null", "empty", "omit", "merge", "default")
_MOST_TRIED_ALONE = 8


def removals(prober: Prober, updated: Picks) -> None:
    update = prober.probed.resource.operations["update"]
    if update and update.encoding == "json_patch":
        return
    # Every create has the samples, though users may leave out some of those too.
    sampled = {e: v for e, v in prober.minimal.items() if _is_optional_sample(prober, e)}
    by_top: dict[Input, Picks] = {}
    for input_, value in (sampled | updated).items():
        top = input_.top
        if (top in sampled or top not in prober.minimal) and not _has_default(prober, top):
            by_top.setdefault(top, {})[input_] = value
    current = {top: picks for top, picks in by_top.items() if not top.attribute.deprecated}
    left = _Removal(prober, current).run()
    left |= _Removal(prober, {top: by_top[top] for top in by_top if top not in current}).run()
    # Where the server's own value is empty some way should do, unless other fields got in the way.
    hopeful = [top for top in left if _should_go(prober, top)] if len(by_top) > 1 else []
    for top in hopeful[:_MOST_TRIED_ALONE]:
        if not _Removal(prober, {top: by_top[top]}).run():
            del left[top]
    for top, proof in left.items():
        if proof and top not in hopeful[_MOST_TRIED_ALONE:]:
            prober.results.note(Fact.NOT_REMOVABLE, top, proof)


def _is_optional_sample(prober: Prober, input_: Input) -> bool:
    results = prober.results
    is_optional = results.has(input_, Fact.OMITTED) and not results.has(input_, Fact.FILLED_IN)
    is_sample = input_.given is not None and input_.field.override is not None and not input_.parent
    is_changeable = is_taken_by_update(input_, prober.probed.resource)
    return is_sample and is_optional and is_changeable and results.has(input_, Fact.ACCEPTED)


def _should_go(prober: Prober, top: Input) -> bool:
    when_omitted = prober.results.when_omitted.get(top)
    if when_omitted is None:
        return not top.attribute.type.has_zero
    return is_zero(when_omitted) or when_omitted == "0"


def _has_default(prober: Prober, top: Input) -> bool:
    """The plan then has the default in place of a removal."""
    default = top.field.create.schema.default if top.field.create else None
    is_planned = top.attribute.flag is Flag.OPTIONAL_COMPUTED or top in prober.probed.filled
    is_known = top.attribute.type.is_scalar and default is not None
    is_live = top.attribute.clear == ("default",)
    return is_live or (is_known and is_planned and not prober.results.has(top, Fact.WRONG_DEFAULT))


class _Removal:
    def __init__(self, prober: Prober, values: dict[Input, Picks]) -> None:
        self._prober, self._values = prober, values
        self._left: dict[Input, Proof | None] = dict.fromkeys(values)

    def run(self) -> dict[Input, Proof | None]:
        """Returns those that no way removed, each with the last try that it had."""
        ways = {top: self._ways(top) for top in self._values}
        if ways:
            self._target = UpdatedObject(self._prober)
        for turn in range(len(_WAYS)):
            due = {top: ways[top][turn] for top in self._left if turn < len(ways[top])}
            self._prober.find_refused_fields(due, self._try_request)
        return self._left

    def _ways(self, top: Input) -> list[str]:
        """`empty` comes first if that is what a create gives, and then the spec's way."""
        when_omitted = self._prober.results.when_omitted.get(top)
        update = self._prober.probed.described.operations["update"]
        is_whole = update and (update.whole_body or update.field_mask)
        is_possible = {
            "omit": bool(is_whole),
            "merge": top.attribute.type in (Type.MAP, Type.JSON),
            "default": not is_blank(when_omitted) and when_omitted == _default(top),
        }
        first: tuple[str, ...] = (
            ("empty",) if when_omitted is not None and is_zero(when_omitted) else ()
        )
        first = ("merge",) if top.attribute.merges else first
        ways = dict.fromkeys((*first, *top.attribute.clear, *_WAYS))
        return [way for way in ways if is_possible.get(way, True)]

    def _try_request(self, ways: Picks) -> Refusal | None:
        """Removes each field in its way, and notes the ways that work."""
        prober, remote = self._prober, self._target.remote
        values = {input_: value for top in ways for input_, value in self._values[top].items()}
        if any(remote.picks.get(value, LEFT_OUT) is LEFT_OUT for value in values):
            # An earlier try has removed some of them, so they are set again first.
            holders = {above for value in values for above in value.ancestors}
            remote.picks = {e: v for e, v in remote.picks.items() if e not in holders}
            refusal = self._target.update(values)
            if refusal:
                return refusal
        seen = prober.seen(remote)
        changes = {top: _as_settings(top, way) for top, way in ways.items()}
        gone = dict.fromkeys((*ways, *values), LEFT_OUT)
        refusal = self._target.update(gone, prober.probed.opened(changes))
        if refusal:
            self._left |= {top: Proof("remove", refusal.calls) for top in ways}
            return refusal
        for top in ways:
            if read_back_of(seen[top].sent, seen[top].shown) is not ReadBack.KEPT:
                continue  # The server never had the value, so its absence proves nothing.
            proof = self._left[top] = Proof("remove", remote.calls)
            if _is_removed(
                top, seen[top].sent, prober.shown(remote, top), prober.results.when_omitted.get(top)
            ):
                del self._left[top]
                note = partial(prober.results.set, top.field.wire_path, proof=proof)
                note("clear", list(changes[top]["clear"]))
                if changes[top]["merges"] != top.attribute.merges:
                    note("merges", changes[top]["merges"])
        return None


def _default(top: Input) -> Any:
    return top.field.sent.schema.raw_default if top.field.sent else None


def _as_settings(top: Input, way: str) -> dict[str, Any]:
    return {
        "clear": ("empty" if way == "merge" else way,),
        "merges": way == "merge" or (top.attribute.merges and way != "empty"),
        "clear_with": _default(top),
    }


def _is_removed(top: Input, sent: Any, shown: Any, when_omitted: Any) -> bool:
    if shown == when_omitted or (is_blank(shown) and is_blank(when_omitted)):
        return True
    if top.attribute.type is Type.OBJECT:
        return _is_empty(shown) and _is_empty(when_omitted)
    # The server's own entries, such as a timestamp, may differ from one object to the next.
    are_maps = isinstance(shown, dict) and isinstance(when_omitted, dict) and isinstance(sent, dict)
    return are_maps and shown.keys().isdisjoint(sent) and when_omitted.keys() <= shown.keys()


def _is_empty(value: Any) -> bool:
    return all(map(_is_empty, value.values())) if isinstance(value, dict) else is_blank(value)
