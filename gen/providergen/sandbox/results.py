"""What the experiments on one resource have shown, with the first proof of each thing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from providergen.model import Type
from providergen.observations.file import Experiment, Fact, Record, WirePath
from providergen.sandbox.inputs import Input
from providergen.sandbox.probed_resource import Settings
from providergen.traffic.facts import without_disproved
from providergen.values.comparison import (
    ReadBack,
    has_additions,
    is_blank,
    is_equal,
    is_kept,
    is_zero,
    paired,
    read_back_of,
)
from providergen.values.spellings import is_same_duration

HAVE_A_ZERO = (Type.BOOLEAN, Type.INTEGER, Type.NUMBER)


class Proof(NamedTuple):
    experiment: str
    calls: tuple[str, ...]


class FieldResult(NamedTuple):
    input: Input
    sent: Any
    shown: Any
    is_holder_shown: bool


def field_results(inputs: Sequence[Input], sent: Any, shown: Any) -> Iterator[FieldResult]:
    """One for each member of each object that was sent."""
    for each in inputs:
        value = sent.get(each.attribute.name)
        got = shown.get(each.attribute.name) if isinstance(shown, dict) else None
        yield FieldResult(each, value, got, isinstance(shown, dict))
        if each.members and value is not None:
            for ours, theirs in _objects(
                (each.attribute.type, *each.attribute.elements), value, got
            ):
                yield from field_results(each.members, ours, theirs)


def _objects(layers: tuple[Type, ...], sent: Any, shown: Any) -> list[tuple[Any, Any]]:
    if len(layers) == 1:
        return [(sent, shown)] if isinstance(sent, dict) else []
    if isinstance(sent, dict):
        member = shown if isinstance(shown, dict) else {}
        pairs = [(ours, member.get(key)) for key, ours in sent.items()]
    else:
        listed = shown if isinstance(shown, list) else []
        # An element that has nothing of ours is one of the server's own.
        pairs = [(a, b) for a, b in paired(sent, listed) if is_kept(a, b)]
        pairs = pairs or [(ours, None) for ours in sent]
    return [pair for ours, theirs in pairs for pair in _objects(layers[1:], ours, theirs)]


class Results:
    def __init__(self) -> None:
        self.settings: Settings = {}
        self.when_omitted: dict[Input, Any] = {}
        """What came back when it was first left out."""
        self.read_backs: dict[Input, dict[ReadBack, Proof]] = defaultdict(dict)
        self._facts: dict[WirePath, set[Fact]] = defaultdict(set)
        self._proofs: dict[tuple[WirePath, str], Proof] = {}

    def note(self, fact: Fact, each: Input, proof: Proof) -> None:
        if each.field.sides and not each.field.is_parameter:
            self._facts[each.field.wire_path].add(fact)
            self._proofs.setdefault((each.field.wire_path, fact), proof)

    def has(self, each: Input, *facts: Fact) -> bool:
        return not self._facts[each.field.wire_path].isdisjoint(facts)

    def set(self, path: WirePath, key: str, value: Any, proof: Proof) -> None:
        self.settings.setdefault(path, {})[key] = value
        self._proofs.setdefault((path, key), proof)

    def created(self, seen: Iterable[FieldResult], proof: Proof, is_read: bool) -> None:
        for result in seen:
            each = result.input
            if result.sent is None and each.field.create:
                self.note(Fact.OMITTED, each, proof)
            if result.sent is None and result.is_holder_shown:
                self._left_out(each, result.shown, proof)
            elif result.sent is not None and is_read:
                self.sent(result, proof, Fact.ACCEPTED)

    def sent(self, result: FieldResult, proof: Proof, fact: Fact) -> ReadBack:
        """`fact` is what it shows if the value came back."""
        each, sent, shown, _ = result
        read_back = read_back_of(sent, shown)
        if each.members and not is_blank(shown) and read_back is not ReadBack.KEPT:
            # Its members will tell.
            self.read_backs[each].setdefault(ReadBack.OTHER, proof)
            return ReadBack.OTHER
        self.read_backs[each].setdefault(read_back, proof)
        is_telling = (
            each not in self.when_omitted
            or self.when_omitted[each] != shown
            or fact is Fact.UPDATED
        )
        if (
            read_back is ReadBack.KEPT
            and is_telling
            and (not is_zero(sent) or each in self.when_omitted)
        ):
            for holder in (each, *each.ancestors):
                self.note(fact, holder, proof)
            self._rewritten(each, sent, shown, proof)
            self._read_back(each, proof)
        return read_back

    def _left_out(self, each: Input, shown: Any, proof: Proof) -> None:
        self.when_omitted.setdefault(each, shown)
        if not is_zero(shown):
            self.note(Fact.FILLED_IN, each, proof)
        elif _has_zero(shown):
            self.note(Fact.FILLED_WITH_ZERO, each, proof)
        elif each.is_in_union:
            # Another variant may fill it in.
            return
        elif each.field.returned or "read" in each.attribute.carried_by:
            is_null = each.attribute.type in HAVE_A_ZERO
            self.note(Fact.LEFT_NULL if is_null else Fact.LEFT_EMPTY, each, proof)

    def _rewritten(self, each: Input, sent: Any, shown: Any, proof: Proof) -> None:
        path = each.field.wire_path
        if each.members:
            if isinstance(sent, list) and isinstance(shown, list) and len(shown) > len(sent):
                self.set(path, "server_adds", True, proof)
        elif is_equal(sent, shown):
            return
        elif has_additions(sent, shown):
            self.set(path, "server_adds", True, proof)
        elif _is_other_duration(sent, shown):
            if each.attribute.compare_as != "duration":
                self.set(path, "compare_as", "duration", proof)
        elif _plain(sent) == _plain(shown):
            self.note(Fact.NORMALISED, each, proof)

    def _read_back(self, each: Input, proof: Proof) -> None:
        """The spec's read may lack a field that the server's has."""
        is_known = "read" in each.attribute.carried_by or each.field.slot
        if not is_known and "read_path" not in self.settings.get(each.field.wire_path, {}):
            self.set(each.field.wire_path, "read_path", list(each.field.key), proof)

    def record(self) -> Record:
        facts = {path: without_disproved(seen) for path, seen in self._facts.items() if seen}
        shows: dict[Proof, dict[str, tuple[WirePath, ...]]] = defaultdict(dict)
        for (path, word), proof in self._proofs.items():
            if word in facts.get(path, ()) or word in self.settings.get(path, {}):
                shows[proof][word] = shows[proof].get(word, ()) + ((path,) if path else ())
        experiments = [Experiment(*proof, shown) for proof, shown in shows.items()]
        return Record(facts, self.settings, experiments)


def _is_other_duration(sent: Any, shown: Any) -> bool:
    has_unit = isinstance(sent, str) and sent[-1:].isalpha()
    return has_unit and is_same_duration(sent, str(shown))


def _has_zero(value: Any) -> bool:
    if isinstance(value, dict):
        return any(map(_has_zero, value.values()))
    return isinstance(value, int | float)


def _plain(value: Any) -> Any:
    """Without order, case and spacing."""
    if isinstance(value, list):
        return sorted(map(str, map(_plain, value)))
    return " ".join(value.casefold().split()) if isinstance(value, str) else value
