"""How is a value removed? Each way is tried until one gives what a create without it gave."""

from functools import partial
from typing import Any

from providergen.model import Flag, Type
from providergen.observations.file import Fact
from providergen.probe.answers import Refusal
from providergen.probe.bench import Bench
from providergen.probe.inputs import LEFT_OUT, Input, Picks
from providergen.probe.notebook import EMPTY, Echo, Proof, echo_of
from providergen.traffic.value_comparison import is_blank

# `merge` is `empty` for a map that the server merges: each key is sent as null.
_WAYS = ("null", "empty", "omit", "merge", "default")
_MOST_TRIED_ALONE = 8


def removals(bench: Bench, updated: Picks) -> None:
    update = bench.subject.resource.operations["update"]
    if update and update.encoding == "json_patch":
        return
    by_top: dict[Input, Picks] = {}
    for each, value in updated.items():
        top = (each, *each.ancestors)[-1]
        if top not in bench.least and not _has_default(bench, top):
            by_top.setdefault(top, {})[each] = value
    current = {top: picks for top, picks in by_top.items() if not top.attribute.deprecated}
    left = _Removal(bench, current).run()
    left |= _Removal(bench, {top: by_top[top] for top in by_top if top not in current}).run()
    # Where the server's own value is empty some way should do, unless other fields got in the way.
    hopeful = [top for top in left if _should_go(bench, top)] if len(by_top) > 1 else []
    for top in hopeful[:_MOST_TRIED_ALONE]:
        if not _Removal(bench, {top: by_top[top]}).run():
            del left[top]
    for top, proof in left.items():
        if proof and top not in hopeful[_MOST_TRIED_ALONE:]:
            bench.notebook.note(Fact.NOT_REMOVABLE, top, proof)


def _should_go(bench: Bench, top: Input) -> bool:
    fresh = bench.notebook.fresh.get(top)
    is_zero_type = top.attribute.type in (Type.BOOLEAN, Type.INTEGER, Type.NUMBER)
    return (is_blank(fresh) or fresh == "0") and not (is_zero_type and fresh is None)


def _has_default(bench: Bench, top: Input) -> bool:
    """The plan then has the default in place of a removal."""
    default = top.field.create.schema.default if top.field.create else None
    is_planned = top.attribute.flag is Flag.OPTIONAL_COMPUTED or top in bench.subject.filled
    is_known = top.attribute.type.is_scalar and default is not None
    is_live = top.attribute.clear == ("default",)
    return is_live or (is_known and is_planned and not bench.notebook.has(top, Fact.WRONG_DEFAULT))


class _Removal:
    def __init__(self, bench: Bench, values: dict[Input, Picks]) -> None:
        self._bench, self._values = bench, values
        self._left: dict[Input, Proof | None] = dict.fromkeys(values)

    def run(self) -> dict[Input, Proof | None]:
        """Returns those that no way removed, each with the last try that it had."""
        ways = {top: self._ways(top) for top in self._values}
        if ways:
            self._thing = self._bench.usable({})
        for turn in range(len(_WAYS)):
            due = {top: ways[top][turn] for top in self._left if turn < len(ways[top])}
            self._bench.sift(due, self._attempt)
        return self._left

    def _ways(self, top: Input) -> list[str]:
        """`empty` comes first if that is what a create gives, and then the spec's way."""
        fresh, update = self._bench.notebook.fresh.get(top), self._bench.subject.described
        is_whole = (op := update.operations["update"]) and (op.whole_body or op.field_mask)
        is_possible = {
            "omit": bool(is_whole),
            "merge": top.attribute.type in (Type.MAP, Type.JSON),
            "default": fresh not in EMPTY and fresh == _default(top),
        }
        first: tuple[str, ...] = ("empty",) if fresh is not None and is_blank(fresh) else ()
        first = ("merge",) if top.attribute.merges else first
        ways = dict.fromkeys((*first, *top.attribute.clear, *_WAYS))
        return [way for way in ways if is_possible.get(way, True)]

    def _attempt(self, ways: Picks) -> Refusal | None:
        bench, sandbox = self._bench, self._bench.sandbox
        values = {each: value for top in ways for each, value in self._values[top].items()}
        if any(self._thing.picks.get(each, LEFT_OUT) is LEFT_OUT for each in values):
            holders = {above for each in values for above in each.ancestors}
            self._thing.picks = {e: v for e, v in self._thing.picks.items() if e not in holders}
            if refusal := sandbox.update(self._thing, values) or self._broken():
                return refusal
        thing, seen = self._thing, bench.seen(self._thing)
        changes = {top: _as_settings(top, way) for top, way in ways.items()}
        gone = dict.fromkeys((*ways, *values), LEFT_OUT)
        if refusal := sandbox.update(thing, gone, bench.subject.opened(changes)) or self._broken():
            self._left |= {top: Proof("remove", refusal.calls) for top in ways}
            return refusal
        for top in ways:
            if echo_of(seen[top].sent, seen[top].shown) is not Echo.KEPT:
                continue
            proof = self._left[top] = Proof("remove", thing.calls)
            if _is_removed(
                top, seen[top].sent, bench.shown(thing, top), bench.notebook.fresh.get(top)
            ):
                del self._left[top]
                note = partial(bench.notebook.set, top.field.wire_path, proof=proof)
                note("clear", list(changes[top]["clear"]))
                if changes[top]["merges"] != top.attribute.merges:
                    note("merges", changes[top]["merges"])
        return None

    def _broken(self) -> Refusal | None:
        if not self._thing.read.error:
            return None
        refusal, self._thing = Refusal(0, "", self._thing.calls), self._bench.usable({})
        return refusal


def _default(top: Input) -> Any:
    return top.field.sent.schema.raw_default if top.field.sent else None


def _as_settings(top: Input, way: str) -> dict[str, Any]:
    return {
        "clear": ("empty" if way == "merge" else way,),
        "merges": way == "merge" or (top.attribute.merges and way != "empty"),
        "clear_with": _default(top),
    }


def _is_removed(top: Input, sent: Any, shown: Any, fresh: Any) -> bool:
    if shown == fresh or (shown in EMPTY and fresh in EMPTY):
        return True
    if top.attribute.type is Type.OBJECT:
        return _is_empty(shown) and _is_empty(fresh)
    # The server's own entries, such as a timestamp, may differ from one object to the next.
    are_maps = isinstance(shown, dict) and isinstance(fresh, dict) and isinstance(sent, dict)
    return are_maps and shown.keys().isdisjoint(sent) and fresh.keys() <= shown.keys()


def _is_empty(value: Any) -> bool:
    return all(map(_is_empty, value.values())) if isinstance(value, dict) else value in EMPTY
