"""Makes creates of one resource, and keeps track of which values the API takes."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from providergen.document import dig
from providergen.model import Type
from providergen.naming import fold
from providergen.observations.file import Fact, Record, WirePath
from providergen.observations.learner import FieldResult, Proof
from providergen.sandbox import suggestions
from providergen.sandbox.answers import Refusal, Stop
from providergen.sandbox.inputs import PRESENT, Input, Picks
from providergen.sandbox.objects import Sandbox
from providergen.sandbox.probed_resource import ProbedResource
from providergen.sandbox.remote_object import RemoteObject
from providergen.sandbox.results import Results, field_results
from providergen.traffic.facts import HAVE_A_ZERO
from providergen.traffic.settings import places_of
from providergen.values.comparison import (
    ReadBack,
    is_blank,
    is_kept,
)
from providergen.vocabulary.identifiers import HANDLE_FIELDS

TryRequest = Callable[[Picks], Refusal | None]


class Elsewhere(NamedTuple):
    """Where a read had a value that was sent."""

    sent: Any
    places: set[WirePath]
    calls: tuple[str, ...]


class Prober:
    def __init__(self, sandbox: Sandbox, results: Results) -> None:
        self.sandbox, self.probed, self.results = sandbox, sandbox.probed, results
        self.minimal: Picks = {}
        """The fewest values with which a create is known to work."""
        self.taken: Picks = {}
        """For each input, a value that a create took."""
        self.largest: Picks = {}
        """The most that one create took."""
        self.refused: dict[Input, Refusal] = {}
        self.first = Proof("least", ())
        self.places: dict[Input, list[Elsewhere]] = {}
        """For each top-level input that did not come back in its own place."""
        self.in_place: set[Input] = set()
        self.last_read: Any = {}
        self.hidden: dict[Input, Proof] = {}
        """What came back empty or masked from a create of its own."""
        self.read_backs_of_create: dict[Input, set[ReadBack]] = {}
        self.suspects: Picks = {}
        """What only the create or only the update seemed to keep."""
        self.id_sources: set[Input] = set()
        """What the server makes the id from. A change to one would move the object."""
        self.remarks: list[str] = []
        self.has_updated = False
        """Whether a life cycle has got through an update."""
        self.is_last_field_to_update = False
        """Whether every other field that was tried has failed, so that the call may be wrong."""
        self.took_no_update = False
        self.is_gone_unproven = False
        self._mistyped: set[Input] = set()
        self._heeded: set[Input] = set()
        self._widened: set[Input] = set()
        self._choices: dict[Input, list[Any]] = {}

    def choices(self, each: Input) -> list[Any]:
        """The values that have not been refused yet."""
        if each not in self._choices:
            self._choices[each] = self.invented(each, self.results.when_omitted.get(each))
        return self._choices[each]

    def start(self, first: RemoteObject) -> None:
        """Values that were chosen before any read may be the server's own."""
        self.first = Proof("least", first.calls)
        self.record_create(first, "least")
        if self.sandbox.has_derived_id(first):
            own = str(first.address[self.probed.resource.identity[-1]]).lower()
            self.id_sources = {e for e, value in first.picks.items() if str(value).lower() in own}
        self._choices = {e: left for e, left in self._choices.items() if e in self.minimal}

    def invented(self, each: Input, usual: Any) -> list[Any]:
        if each.given is not None:
            return [each.given]
        if not each.may_be_invented:
            return []
        if each.is_leaf:
            inventor, avoided = self.sandbox.inventor, self.sandbox.newness.avoided(each)
            made_up = inventor.candidates(each.field.shape.schema, each.attribute, usual, avoided)
            if each is self.probed.name_input:
                return made_up
            formed = suggestions.in_named_form(each, each.field.description, inventor)
            return formed + made_up + [value for value in self.examples(each) if value != usual]
        if not each.minimal:
            each.minimal = self.first_choices(m for m in each.members if _goes_with_holder(m))
        return [PRESENT]

    def examples(self, each: Input) -> list[Any]:
        """Values that the spec shows, or that the user's objects have in common."""
        if not each.may_be_invented or each.attribute.checks.enum or each is self.probed.name_input:
            return []
        newness = self.sandbox.newness
        found = suggestions.from_examples(each, newness.shared(each))
        return [value for value in found if value not in newness.avoided(each)]

    def heed(self, refusal: Refusal, each: Input) -> None:
        """Puts what a refusal asks for next among an input's choices, once."""
        if each in self._heeded or not each.is_leaf or not each.may_be_invented:
            return
        inventor, choices = self.sandbox.inventor, self.choices(each)
        asked = suggestions.from_refusal(each, refusal, inventor)
        asked = [value for value in asked if value not in self.sandbox.newness.avoided(each)]
        if each is self.probed.name_input:
            asked = []
        choices[1:1] = asked
        if not self.minimal and each not in self._widened:
            choices += suggestions.in_other_forms(each, inventor)
            self._widened.add(each)
        if asked:
            self._heeded.add(each)

    def next_choice(self, each: Input, refused: Any) -> Any:
        """None if there is no other."""
        choices = self.choices(each)
        choices[:] = [value for value in choices[1:] if value != refused]
        return choices[0] if choices else None

    def private_values(self, picks: Picks) -> list[Any]:
        """Samples and secrets, which no message may quote."""
        private = (e for e in picks if e.attribute.sensitive or e.given is not None)
        return [picks[each] for each in private if not self.probed.is_address(each)]

    def learn(self, path: WirePath, key: str, value: Any, proof: Proof) -> None:
        """Notes a setting, which the calls follow from now on."""
        self.results.set(path, key, value, proof)
        self.probed.rewire(self.results.settings)

    def has_no_free_value(self, each: Input) -> bool:
        """Whether each value that it could be given is that of one of the user's objects."""
        is_open = each.given is None and each.may_be_invented
        return (
            is_open and bool(self.sandbox.newness.avoided(each)) and not self.invented(each, None)
        )

    def first_choices(self, inputs: Iterable[Input]) -> Picks:
        return {each: self.choices(each)[0] for each in inputs if self.choices(each)}

    def create(self, picks: Picks, experiment: str) -> RemoteObject | Refusal:
        """With the minimal values too, under a new name. Notes all that the read shows."""
        made = self.sandbox.create(self.renamed(self.minimal) | picks)
        if isinstance(made, RemoteObject) and made.read.error:
            # It took a value that it cannot show again.
            return Refusal(
                made.read.exchanges[-1].status if made.read.exchanges else 0, "", made.calls
            )
        if isinstance(made, RemoteObject):
            self.record_create(made, experiment)
        return made

    def working_object(self, picks: Picks) -> RemoteObject:
        """A new object, from values that have worked before."""
        if not self.probed.resource.operations["delete"] and self.sandbox.objects:
            return self.sandbox.objects[0]
        made = self.create(picks, "part")
        if isinstance(made, Refusal) and not picks:
            raise Stop(f"a create that had worked before got {made.status}")
        return made if isinstance(made, RemoteObject) else self.working_object({})

    def shown(self, remote: RemoteObject, each: Input) -> Any:
        """For an input outside any list."""
        return dig(remote.shown, each.path.split("."))

    def is_mistyped(self, each: Input) -> bool:
        """Whether a read had something for it that does not fit its type."""
        return each in self._mistyped

    def renamed(self, picks: Picks) -> Picks:
        """A server may keep a name for a while after its object has gone."""
        name, inventor = self.probed.name_input, self.sandbox.inventor
        if name not in picks or name is None or name.given is not None:
            return picks
        return picks | {name: inventor.renewed(picks[name])}

    def record_create(self, remote: RemoteObject, experiment: str) -> None:
        is_read = self.probed.resource.operations["read"] is not None
        self.results.created(self.seen(remote).values(), Proof(experiment, remote.calls), is_read)
        for each in self.probed.inputs:
            key = each.field.returned.key if each.field.returned else each.field.key
            if self.shown(remote, each) is None and not is_blank(dig(remote.read.wire, key)):
                self._mistyped.add(each)
            self._look_elsewhere(remote, each)
        self.last_read = remote.read.wire or {}

    def _look_elsewhere(self, remote: RemoteObject, each: Input) -> None:
        sent, shown = remote.sent.get(each.path), self.shown(remote, each)
        if sent is None or each.field.binding or remote.read.wire is None:
            return
        if shown is not None and is_kept(sent, shown):
            self.in_place.add(each)
        else:
            places = places_of(_on_the_wire(each, sent), remote.read.wire, self.probed.root)
            self.places.setdefault(each, []).append(Elsewhere(sent, places, remote.calls))

    def start_again(self, inputs: list[Input]) -> None:
        """For inputs that reads have only now begun to show."""
        for each in inputs:
            if each not in self.minimal:
                self._choices.pop(each, None)
                self.taken.pop(each, None)
            self.largest.pop(each, None)
        self.working_object({})

    def assuming(self, record: Record) -> "Prober":
        """Another for the same resource, as it would be with these observations."""
        probed = ProbedResource(self.probed.infer, record)
        for each in self.probed.all:
            if each.path in probed.by_path:
                probed.by_path[each.path].given = each.given
        other = Prober(self.sandbox.beside(probed), Results())
        other.minimal = self._minimal_of(probed)
        return other

    def _minimal_of(self, probed: ProbedResource) -> Picks:
        known = probed.by_path
        return {known[e.path]: value for e, value in self.minimal.items() if e.path in known}

    def seen(self, remote: RemoteObject) -> dict[Input, FieldResult[Input]]:
        return {
            s.field: s for s in field_results(self.probed.inputs, remote.sent, remote.read.state)
        }

    def adopt(self, earlier: "Prober", remote: RemoteObject) -> RemoteObject:
        """Takes over an object from before the spec was read anew."""
        self.minimal = earlier._minimal_of(self.probed)
        remote.picks = dict(self.minimal)
        self.sandbox.adopt(remote)
        return remote

    def wanting_samples(self) -> list[Input]:
        """What was refused, or was not tried because no made-up value would be safe."""
        untried = [e for e in self.probed.inputs if e.given is None and not e.may_be_invented]
        untried += [e for e in self.probed.inputs if self.has_no_free_value(e)]
        found = [e for e in (*self.refused, *untried) if not e.field.is_in_collection]
        return [each for each in found if not each.attribute.deprecated and not each.field.binding]

    def all_remarks(self) -> list[str]:
        remarks = list(self.remarks)
        if self.is_gone_unproven:
            remarks.append(
                "no call confirmed that a deleted object had gone. See `list` and `gone`"
            )
        count = self.sandbox.unverified
        if count:
            remarks.append(
                f"no list can show whether {count} of its failed creates left an object. "
                f"Its name would begin with {self.sandbox.inventor.prefix}"
            )
        stuck = [e.path for e in self.probed.inputs if self.results.has(e, Fact.NOT_REMOVABLE)]
        if stuck:
            some = ", ".join(stuck) if len(stuck) <= 6 else f"{len(stuck)} attributes"
            remarks.append(f"no update takes {some} back to what a create gives")
        return remarks

    def note_filled(self) -> None:
        facts = (Fact.FILLED_IN, Fact.FILLED_WITH_ZERO)
        self.probed.filled = {e for e in self.probed.inputs if self.results.has(e, *facts)}
        self.probed.omitted = {e for e in self.probed.all if self.results.has(e, Fact.OMITTED)}
        self.probed.rewire(self.results.settings)

    def find_refused_fields(self, picks: Picks, try_request: TryRequest) -> dict[Input, Refusal]:
        """Tries them all at once, and splits a group that is refused: first into what the refusal
        names and the rest, else by type, and else into halves. Returns those that were refused
        alone."""
        refusal = try_request(picks) if picks else None
        return self._split(picks, refusal, try_request) if refusal else {}

    def _split(
        self, group: Picks, refusal: Refusal, try_request: TryRequest
    ) -> dict[Input, Refusal]:
        if len(group) == 1:
            return dict.fromkeys(group, refusal)
        parts = _parts(list(group), refusal.blames(group, self.sandbox.inventor.prefix))
        refused: dict[Input, Refusal] = {}
        while parts:
            part = {each: group[each] for each in parts.pop()}
            if not parts and not refused and len(part) > 1:
                # The others passed, so this one need not be asked about whole.
                return self._split(part, refusal, try_request)
            refused |= self.find_refused_fields(part, try_request)
        return refused


def _on_the_wire(each: Input, value: Any) -> Any:
    if isinstance(value, list):
        return [_on_the_wire(each, element) for element in value]
    if not each.members or not isinstance(value, dict) or each.attribute.type is Type.MAP:
        return value
    sent = (member for member in each.members if member.attribute.name in value)
    return {m.field.wire_name: _on_the_wire(m, value[m.attribute.name]) for m in sent}


def _parts(members: list[Input], blamed: list[Input]) -> list[list[Input]]:
    if 0 < len(blamed) <= len(members) // 2:
        return [*([each] for each in blamed), [m for m in members if m not in blamed]]
    # Servers are seldom particular about a switch or a number, and often about an object.
    easy = [each for each in members if each.attribute.type in HAVE_A_ZERO]
    objects = [each for each in members if not each.is_leaf]
    rest = [each for each in members if each not in easy and each.is_leaf]
    parts = [part for part in (*([each] for each in objects), rest, easy) if part]
    return parts if len(parts) > 1 else [members[len(members) // 2 :], members[: len(members) // 2]]


def _goes_with_holder(member: Input) -> bool:
    """An element of a list gets a name, by which the read shows which one it is."""
    is_name = fold(member.attribute.name) in HANDLE_FIELDS and member.attribute.type is Type.STRING
    has_sample = member.given is not None or any(m.given is not None for m in member.below())
    return member.is_needed or has_sample or (is_name and member.field.is_in_collection)
