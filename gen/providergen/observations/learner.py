"""Turns what was sent for a field, and what a read then showed, into facts and settings.

`probe` feeds it the calls that it makes, and `observe` those of a recording.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import Any, Generic, NamedTuple, TypeVar

from providergen.observations.records import Experiment, Fact, Record, WirePath
from providergen.values.comparison import (
    ReadBack,
    has_additions,
    includes,
    is_blank,
    is_equal,
    is_zero,
    read_back_of,
)
from providergen.values.spellings import is_respelt, is_same_duration

AnyField = TypeVar("AnyField", bound=Hashable)
"""Whatever the source of the calls knows a field by."""
Settings = dict[WirePath, dict[str, Any]]

# One sight of the second disproves the first.
_DISPROVED_BY = {
    Fact.IGNORED: {Fact.ACCEPTED, Fact.NORMALISED},
    Fact.LEFT_EMPTY: {Fact.FILLED_IN},
    Fact.LEFT_NULL: {Fact.FILLED_IN, Fact.FILLED_WITH_ZERO},
    Fact.REQUIRED: {Fact.OMITTED},
    Fact.UPDATE_IGNORED: {Fact.UPDATED},
}


class Proof(NamedTuple):
    experiment: str
    calls: tuple[str, ...]


class FieldTraits(NamedTuple):
    """What the spec says of a field, as far as the learner needs it."""

    path: WirePath
    is_in_body: bool
    holders: tuple[WirePath, ...]
    is_in_create: bool
    is_in_read: bool
    has_members: bool
    has_zero: bool
    """It is a number or a boolean."""
    is_in_union: bool
    is_duration: bool = False


class FieldResult(NamedTuple, Generic[AnyField]):
    field: AnyField
    sent: Any
    shown: Any
    is_holder_shown: bool


class Learner(Generic[AnyField]):
    """What calls have shown of one resource, with the first proof of each fact and setting."""

    def __init__(self, traits_of: Callable[[AnyField], FieldTraits]) -> None:
        self.settings: Settings = {}
        self.when_omitted: dict[AnyField, Any] = {}
        """What came back when it was first left out."""
        self.read_backs: dict[AnyField, dict[ReadBack, Proof]] = defaultdict(dict)
        self._traits_of = traits_of
        self._facts: dict[WirePath, set[Fact]] = defaultdict(set)
        self._proofs: dict[tuple[WirePath, str], Proof] = {}

    def note(self, fact: Fact, field: AnyField, proof: Proof) -> None:
        traits = self._traits_of(field)
        if traits.is_in_body:
            self._note(fact, traits.path, proof)

    def note_with_holders(self, fact: Fact, field: AnyField, proof: Proof) -> None:
        self.note(fact, field, proof)
        for path in self._traits_of(field).holders:
            self._note(fact, path, proof)

    def has(self, field: AnyField, *facts: Fact) -> bool:
        return not self._facts[self._traits_of(field).path].isdisjoint(facts)

    def set(self, path: WirePath, key: str, value: Any, proof: Proof) -> None:
        self.settings.setdefault(path, {})[key] = value
        self._proofs.setdefault((path, key), proof)

    def add(self, record: Record, proof: Proof) -> None:
        for path, facts in record.facts.items():
            for fact in facts:
                self._note(fact, path, proof)
        settings = Record(settings=self.settings).amended(record).settings
        for path, given in record.settings.items():
            for key in given:
                self.set(path, key, settings[path][key], proof)

    def forget(self, fields: Iterable[AnyField]) -> None:
        """What reads seemed to show of fields that were looked for in the wrong place."""
        for field in fields:
            self._facts[self._traits_of(field).path] &= {Fact.OMITTED, Fact.REQUIRED}
            self.when_omitted.pop(field, None)
            self.read_backs.pop(field, None)

    def created(self, seen: Iterable[FieldResult[AnyField]], proof: Proof, is_read: bool) -> None:
        for result in seen:
            if result.sent is None and self._traits_of(result.field).is_in_create:
                self.note(Fact.OMITTED, result.field, proof)
            if result.sent is None and result.is_holder_shown:
                self._left_out(result.field, result.shown, proof)
            elif result.sent is not None and is_read:
                self.sent(result, proof, Fact.ACCEPTED)

    def sent(self, result: FieldResult[AnyField], proof: Proof, fact: Fact) -> ReadBack:
        """`fact` is what it shows if the value came back."""
        field, sent, shown, _ = result
        read_back = read_back_of(sent, shown)
        has_members = self._traits_of(field).has_members
        if has_members and not is_blank(shown) and read_back is not ReadBack.KEPT:
            # Its members will tell.
            read_back = ReadBack.OTHER
        self.read_backs[field].setdefault(read_back, proof)
        # A value that the server would have chosen anyway does not show that it listened.
        if field in self.when_omitted:
            is_telling = self.when_omitted[field] != shown or fact is Fact.UPDATED
        else:
            is_telling = not is_zero(sent)
        if read_back is ReadBack.KEPT and is_telling:
            self.note_with_holders(fact, field, proof)
            self.kept(result, proof)
        return read_back

    def kept(self, result: FieldResult[AnyField], proof: Proof) -> None:
        """Notes how the server rewrote a value that it took."""
        field, sent, shown, _ = result
        traits = self._traits_of(field)
        if traits.has_members:
            if isinstance(sent, list) and isinstance(shown, list) and len(shown) > len(sent):
                self.set(traits.path, "server_adds", True, proof)
        elif is_equal(sent, shown):
            return
        elif has_additions(sent, shown):
            self.set(traits.path, "server_adds", True, proof)
        elif _is_other_duration(sent, shown):
            if not traits.is_duration:
                self.set(traits.path, "compare_as", "duration", proof)
        elif _is_respelt_or_reordered(sent, shown) or not includes(shown, sent):
            self.note(Fact.NORMALISED, field, proof)

    def found_elsewhere(self, path: WirePath, proof: Proof) -> None:
        """For a field that has been given a `read_path`. What its own place showed is void."""
        self._note(Fact.ACCEPTED, path, proof)
        self._facts[path].discard(Fact.NEVER_RETURNED)
        self.settings[path].pop("may_be_absent", None)

    def check_default(self, field: AnyField, default: Any, proof: Proof) -> bool:
        """Notes a spec's default that the server does not have. Returns whether it may be right."""
        usual = self.when_omitted[field]
        is_other = not is_blank(usual) and read_back_of(default, usual) is not ReadBack.KEPT
        # `default-service` counts as kept for `default`, so texts get a stricter test.
        if isinstance(usual, str) and isinstance(default, str):
            is_other = not includes(usual, default)
        if is_other:
            self.note(Fact.WRONG_DEFAULT, field, proof)
        return not is_other

    def record(self) -> Record:
        facts = {path: _without_disproved(seen) for path, seen in self._facts.items() if seen}
        shows: dict[Proof, dict[str, tuple[WirePath, ...]]] = defaultdict(dict)
        for (path, word), proof in self._proofs.items():
            if word in facts.get(path, ()) or word in self.settings.get(path, {}):
                shows[proof][word] = shows[proof].get(word, ()) + ((path,) if path else ())
        experiments = [Experiment(*proof, shown) for proof, shown in shows.items()]
        return Record(facts, self.settings, experiments)

    def _note(self, fact: Fact, path: WirePath, proof: Proof) -> None:
        self._facts[path].add(fact)
        self._proofs.setdefault((path, fact), proof)

    def _left_out(self, field: AnyField, shown: Any, proof: Proof) -> None:
        traits = self._traits_of(field)
        self.when_omitted.setdefault(field, shown)
        if not is_zero(shown):
            self.note(Fact.FILLED_IN, field, proof)
        elif _has_zero(shown):
            self.note(Fact.FILLED_WITH_ZERO, field, proof)
        # Another variant of a union may fill it in.
        elif traits.is_in_read and not traits.is_in_union:
            self.note(Fact.LEFT_NULL if traits.has_zero else Fact.LEFT_EMPTY, field, proof)


def _without_disproved(facts: set[Fact]) -> frozenset[Fact]:
    return frozenset(fact for fact in facts if not facts & _DISPROVED_BY.get(fact, set()))


def _is_other_duration(sent: Any, shown: Any) -> bool:
    has_unit = isinstance(sent, str) and sent[-1:].isalpha()
    return has_unit and is_same_duration(sent, str(shown))


def _has_zero(value: Any) -> bool:
    if isinstance(value, dict):
        return any(map(_has_zero, value.values()))
    return isinstance(value, int | float)


def _is_respelt_or_reordered(sent: Any, shown: Any) -> bool:
    if isinstance(sent, list) and isinstance(shown, list):
        return includes(sent, shown)
    return isinstance(sent, str) and isinstance(shown, str) and is_respelt(sent, shown)
