"""Makes creates of one resource, and keeps track of which values the API takes."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from providergen.document import dig
from providergen.model import Type
from providergen.naming import fold
from providergen.observations.learner import FieldResult, Proof
from providergen.observations.records import Fact, Record, WirePath
from providergen.sandbox import suggestions
from providergen.sandbox.answers import Refusal, Stop
from providergen.sandbox.inputs import PRESENT, Input, Picks
from providergen.sandbox.objects import Sandbox
from providergen.sandbox.probed_resource import ProbedResource
from providergen.sandbox.remote_object import RemoteObject
from providergen.sandbox.results import Results, field_results
from providergen.sandbox.splitting import Splitter, TryRequest
from providergen.traffic.settings import places_of
from providergen.values.comparison import ReadBack, is_blank, is_kept, read_back_of
from providergen.vocabulary.identifiers import HANDLE_FIELDS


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
        self._splitter = Splitter(sandbox.inventor.prefix)
        self._mistyped: set[Input] = set()
        self._heeded: set[Input] = set()
        self._widened: set[Input] = set()
        self._choices: dict[Input, list[Any]] = {}

    def choices(self, input_: Input) -> list[Any]:
        """The values that have not been refused yet."""
        if input_ not in self._choices:
            self._choices[input_] = self.invented(input_, self.results.when_omitted.get(input_))
        return self._choices[input_]

    def start(self, first: RemoteObject) -> None:
        """Values that were chosen before any read may be the server's own."""
        self.first = Proof("least", first.calls)
        self.record_create(first, "least")
        if self.sandbox.has_derived_id(first):
            own = str(first.address[self.probed.resource.identity[-1]]).lower()
            self.id_sources = {e for e, value in first.picks.items() if str(value).lower() in own}
        self._choices = {e: left for e, left in self._choices.items() if e in self.minimal}

    def invented(self, input_: Input, usual: Any) -> list[Any]:
        if input_.given is not None:
            return [input_.given]
        if not input_.may_be_invented:
            return []
        if input_.is_leaf:
            inventor, avoided = self.sandbox.inventor, self.sandbox.newness.avoided(input_)
            made_up = inventor.candidates(
                input_.field.shape.schema, input_.attribute, usual, avoided
            )
            if input_ is self.probed.name_input:
                return made_up
            formed = suggestions.in_named_form(input_, input_.field.description, inventor)
            return formed + made_up + [value for value in self.examples(input_) if value != usual]
        if not input_.minimal:
            input_.minimal = self.first_choices(m for m in input_.members if _goes_with_holder(m))
        return [PRESENT]

    def examples(self, input_: Input) -> list[Any]:
        """Values that the spec shows, or that the user's objects have in common."""
        if (
            not input_.may_be_invented
            or input_.attribute.checks.enum
            or input_ is self.probed.name_input
        ):
            return []
        newness = self.sandbox.newness
        found = suggestions.from_examples(input_, newness.shared(input_))
        return [value for value in found if value not in newness.avoided(input_)]

    def heed(self, refusal: Refusal, input_: Input) -> None:
        """Puts what a refusal asks for next among an input's choices, once."""
        if input_ in self._heeded or not input_.is_leaf or not input_.may_be_invented:
            return
        inventor, choices = self.sandbox.inventor, self.choices(input_)
        asked = suggestions.from_refusal(input_, refusal, inventor)
        asked = [value for value in asked if value not in self.sandbox.newness.avoided(input_)]
        if input_ is self.probed.name_input:
            asked = []
        choices[1:1] = asked
        if not self.minimal and input_ not in self._widened:
            choices += suggestions.in_other_forms(input_, inventor)
            self._widened.add(input_)
        if asked:
            self._heeded.add(input_)

    def next_choice(self, input_: Input, refused: Any) -> Any:
        """None if there is no other."""
        choices = self.choices(input_)
        choices[:] = [value for value in choices[1:] if value != refused]
        return choices[0] if choices else None

    def private_values(self, picks: Picks) -> list[Any]:
        """Samples and secrets, which no message may quote."""
        private = (e for e in picks if e.attribute.sensitive or e.given is not None)
        return [picks[input_] for input_ in private if not self.probed.is_address(input_)]

    def learn(self, path: WirePath, key: str, value: Any, proof: Proof) -> None:
        """Notes a setting, which the calls follow from now on."""
        self.results.set(path, key, value, proof)
        self.probed.rewire(self.results.settings)

    def has_no_free_value(self, input_: Input) -> bool:
        """Whether each value that it could be given is that of one of the user's objects."""
        is_open = input_.given is None and input_.may_be_invented
        return (
            is_open
            and bool(self.sandbox.newness.avoided(input_))
            and not self.invented(input_, None)
        )

    def first_choices(self, inputs: Iterable[Input]) -> Picks:
        return {input_: self.choices(input_)[0] for input_ in inputs if self.choices(input_)}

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
            # The values are good, so a failure of the server's own may come of other threads' work.
            self.sandbox.caller.was_told_to_wait |= made.status >= 500
            raise Stop(f"a create that had worked before got {made.status}")
        return made if isinstance(made, RemoteObject) else self.working_object({})

    def shown(self, remote: RemoteObject, input_: Input) -> Any:
        """For an input outside any list."""
        return dig(remote.shown, input_.path.split("."))

    def has_kept(self, remote: RemoteObject, input_: Input) -> bool:
        """Whether its last read has the value that was sent."""
        result = self.seen(remote).get(input_)
        return result is not None and read_back_of(result.sent, result.shown) is ReadBack.KEPT

    def is_mistyped(self, input_: Input) -> bool:
        """Whether a read had something for it that does not fit its type."""
        return input_ in self._mistyped

    def renamed(self, picks: Picks) -> Picks:
        """A server may keep a name for a while after its object has gone."""
        name, inventor = self.probed.name_input, self.sandbox.inventor
        if name not in picks or name is None or name.given is not None:
            return picks
        return picks | {name: inventor.renewed(picks[name])}

    def record_create(self, remote: RemoteObject, experiment: str) -> None:
        is_read = self.probed.resource.operations["read"] is not None
        self.results.created(self.seen(remote).values(), Proof(experiment, remote.calls), is_read)
        for input_ in self.probed.inputs:
            key = input_.field.read_key
            if self.shown(remote, input_) is None and not is_blank(dig(remote.read.wire, key)):
                self._mistyped.add(input_)
            self._look_elsewhere(remote, input_)
        self.last_read = remote.read.wire or {}

    def _look_elsewhere(self, remote: RemoteObject, input_: Input) -> None:
        sent, shown = remote.sent.get(input_.path), self.shown(remote, input_)
        if sent is None or input_.field.binding or remote.read.wire is None:
            return
        if shown is not None and is_kept(sent, shown):
            self.in_place.add(input_)
        else:
            places = places_of(_on_the_wire(input_, sent), remote.read.wire, self.probed.root)
            self.places.setdefault(input_, []).append(Elsewhere(sent, places, remote.calls))

    def start_again(self, inputs: list[Input]) -> None:
        """For inputs that reads have only now begun to show."""
        for input_ in inputs:
            if input_ not in self.minimal:
                self._choices.pop(input_, None)
                self.taken.pop(input_, None)
            self.largest.pop(input_, None)
        self.working_object({})

    def assuming(self, record: Record) -> "Prober":
        """Another for the same resource, as it would be with these observations."""
        probed = ProbedResource(self.probed.infer, record)
        for input_ in self.probed.all:
            if input_.path in probed.by_path:
                probed.by_path[input_.path].given = input_.given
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
        return [
            input_
            for input_ in found
            if not input_.attribute.deprecated and not input_.field.binding
        ]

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
        return self._splitter.refused_among(picks, try_request)


def _on_the_wire(input_: Input, value: Any) -> Any:
    if isinstance(value, list):
        return [_on_the_wire(input_, element) for element in value]
    if not input_.members or not isinstance(value, dict) or input_.attribute.type is Type.MAP:
        return value
    sent = (member for member in input_.members if member.attribute.name in value)
    return {m.field.wire_name: _on_the_wire(m, value[m.attribute.name]) for m in sent}


def _goes_with_holder(member: Input) -> bool:
    """An element of a list gets a name, by which the read shows which one it is."""
    is_name = fold(member.attribute.name) in HANDLE_FIELDS and member.attribute.type is Type.STRING
    has_sample = member.given is not None or any(m.given is not None for m in member.below())
    return member.is_needed or has_sample or (is_name and member.field.is_in_collection)
