"""Finds values that the API takes and shows, so that a made-up one never fails the provider."""

from dataclasses import dataclass, replace

from providergen.document import dig
from providergen.infer.rules.names import is_free_text
from providergen.model import Attribute, Type
from providergen.observations.verdicts import Step
from providergen.sandbox.answers import Refusal, Stop
from providergen.sandbox.descriptions import with_json
from providergen.sandbox.first_delete import delete_and_read
from providergen.sandbox.inputs import PRESENT, Input, Picks, assembled
from providergen.sandbox.minimal_create import is_created, is_optional_part
from providergen.sandbox.objects import Sandbox
from providergen.sandbox.prober import Prober
from providergen.sandbox.remote_object import RemoteObject
from providergen.sandbox.results import Results
from providergen.sandbox.run import SandboxRun
from providergen.values.comparison import (
    includes,
)
from providergen.values.samples.nesting import JsonValue, Values, with_attribute_names
from providergen.verify.live.marks import marks_in, renewed
from providergen.verify.trials import Case
from providergen.verify.verified_resource import VerifiedResource, is_removable
from providergen.vocabulary.fields import LABEL_FIELDS

_MOST_TRIED_FOR_AN_UPDATE = 5


@dataclass(frozen=True, repr=False)
class Script:
    case: Case
    sandbox: Sandbox
    values: dict[Step, Values]
    """Those of the create, the update and the removal, with JSON as data."""
    watched: dict[str, bool]
    """Each attribute that a read was seen to show, and whether in the attribute's own place."""
    unshown: list[str]
    """The API took a value for these, and its read lacks it, though the provider expects it."""


class Rehearsal:
    """Each step raises Stop if it cannot go on. The resource's parents stay until a sweep."""

    def __init__(self, run: SandboxRun, subject: VerifiedResource) -> None:
        self._subject, operations = subject, subject.resource.operations
        # Resources that shared a parent could get in each other's way.
        run.maker.forget_parents()
        self._prober, first = run.maker.first_object(subject.name, Results())
        if first.found_id:
            place = ".".join(first.found_id.place)
            where = f"the new id is in `{place}`" if place else "its path takes another field"
            raise Stop(f"the provider would lose it, as {where}. See id_from and aliases")
        # Nothing more is created until a delete has been seen to work.
        self._first = replace(first)
        if delete_and_read(self._prober, first):
            raise Stop("its delete takes another id than its read. See aliases")
        # Without a delete, each further create would leave another object behind.
        can_try = operations["delete"] and operations["read"]
        spare = [e for e in self._prober.probed.all if can_try and self._is_spare(e)]
        for holder in (above for input_ in spare for above in input_.ancestors):
            self._prober.choices(holder)
        prefix = self._prober.sandbox.inventor.prefix
        # A switch or a choice may come back by chance, and may change what the others mean.
        self._spare = {
            input_: value
            for input_, value in self._prober.first_choices(spare).items()
            if marks_in(value, prefix) or _is_number(value)
        }
        self._basic: Picks = {}

    def basic(self) -> Script:
        """What is required, the samples, and the attributes that are meant to hold any text."""
        prober = self._prober
        taken = self._taken({e: v for e, v in self._spare.items() if _holds_any_text(e)})
        remote = self._together(taken) if taken else self._first
        # Something has to change, or the update would go untried.
        others = sorted(self._spare, key=lambda input_: input_.attribute.type is not Type.STRING)
        others = [other for other in others if other not in taken and _changes_in_place(other)]
        for other in others[:_MOST_TRIED_FOR_AN_UPDATE]:
            if _changes(prober, remote):
                break
            remote = self._together(self._optional(remote) | {other: self._spare[other]})
        # What it means to remove a number is a question for the wide configuration.
        self._basic = {e: v for e, v in self._optional(remote).items() if not _is_number(v)}
        return self._script(remote, self._basic, is_wide=False)

    def wide(self) -> Script | None:
        """Also every other attribute that takes a made-up text or number."""
        taken = self._taken({e: v for e, v in self._spare.items() if e not in self._basic})
        if not taken:
            return None
        picks = self._basic | taken
        return self._script(self._together(picks), picks, is_wide=True)

    def _is_spare(self, input_: Input) -> bool:
        prober, subject = self._prober, self._subject
        if not input_.is_leaf or input_ in prober.minimal or input_.field.is_in_collection:
            return False
        parts = [subject.attributes.get(part.path) for part in (input_, *input_.ancestors)]
        is_plain = all(
            a and a.flag.is_settable and not (a.deprecated or a.reference) for a in parts
        )
        is_free = (
            is_optional_part(prober, input_) and input_.path not in subject.resource.constrained
        )
        return is_plain and is_free and is_created(input_)

    def _optional(self, remote: RemoteObject) -> Picks:
        return {pick: value for pick, value in remote.picks.items() if pick in self._spare}

    def _taken(self, picks: Picks) -> Picks:
        """Those that a create takes."""

        def try_request(group: Picks) -> Refusal | None:
            made = self._prober.create(group, "part")
            return made if isinstance(made, Refusal) else None

        refused = self._prober.find_refused_fields(picks, try_request)
        return {pick: value for pick, value in picks.items() if pick not in refused}

    def _together(self, picks: Picks) -> RemoteObject:
        """An object that shows each optional value that it was given. A description stays even if
        it is not shown, since there is nothing that the server could have against its text."""
        prober = self._prober
        while picks:
            made = prober.create(picks, "part")
            if isinstance(made, Refusal):
                picks = dict(list(picks.items())[: len(picks) // 2])
                continue
            kept = [e for e in picks if _place(prober, made, e) is not None or _is_description(e)]
            if len(kept) == len(picks):
                return made
            picks = {input_: picks[input_] for input_ in kept}
        return prober.working_object({})

    def _script(self, remote: RemoteObject, optional: Picks, is_wide: bool) -> Script:
        prober, subject, inventor = self._prober, self._subject, self._prober.sandbox.inventor
        places = {pick.path: _place(prober, remote, pick) for pick in remote.picks if pick.is_leaf}
        watched = {path: place for path, place in places.items() if place is not None}
        changes = _changes(prober, remote)
        prober.sandbox.clear()
        created = {
            pick: renewed(value, inventor) if pick.is_leaf and pick.given is None else value
            for pick, value in remote.picks.items()
        }
        picks = created, created | changes, _reduced(created | changes, optional)
        values = [assembled(prober.probed.inputs, chosen, inventor) for chosen in picks]
        written = [with_json(subject.resource.attributes, value, JsonValue) for value in values]
        shows_change = any(e.path in watched and not e.attribute.sensitive for e in changes)
        label = "wide" if is_wide else "basic"
        return Script(
            Case(subject, label, written[0], written[1], written[2], shows_change, is_wide),
            prober.sandbox,
            dict(zip((Step.CREATE, Step.UPDATE, Step.REMOVE), values, strict=True)),
            watched,
            [e.path for e in optional if e not in remote.picks and _is_expected(e.attribute)],
        )


def _is_number(value: object) -> bool:
    return type(value) in (int, float)


def _is_description(input_: Input) -> bool:
    return input_.attribute.type is Type.STRING and is_free_text(input_.field)


def _holds_any_text(input_: Input) -> bool:
    is_labels = input_.field.words[-1:] and input_.field.words[-1] in LABEL_FIELDS
    return _is_description(input_) or bool(is_labels)


def _place(prober: Prober, remote: RemoteObject, input_: Input) -> bool | None:
    """Whether the read has the value in its own place, or None if it has it nowhere."""
    prefix, sent = prober.sandbox.inventor.prefix, dig(remote.sent, input_.path.split("."))
    if sent is None:
        return None
    marks = marks_in(sent, prefix)
    if not marks:
        return includes(prober.shown(remote, input_), sent) or None
    if marks <= marks_in(prober.shown(remote, input_), prefix):
        return True
    return False if marks <= marks_in(remote.read.wire, prefix) else None


def _changes_in_place(input_: Input) -> bool:
    return not any(
        p.attribute.replace or p.attribute.on_change for p in (input_, *input_.ancestors)
    )


def _changes(prober: Prober, remote: RemoteObject) -> Picks:
    """The name stays, since the journal finds the object by it. So does what the id is made of."""
    found: Picks = {}
    for pick, old in remote.picks.items():
        is_name = pick is prober.probed.name_input or pick in prober.id_sources
        is_key = is_name or not is_optional_part(prober, pick)
        if is_key or not pick.is_leaf or not _changes_in_place(pick):
            continue
        others = []
        if pick.field.override and pick.field.override.sample_update is not None:
            others = [with_attribute_names(pick.attribute, pick.field.override.sample_update)]
        elif pick.given is None and _place(prober, remote, pick) is not None:
            others = [renewed(old, prober.sandbox.inventor)]
            others += prober.invented(pick, old) if _is_number(old) else []
        others = [other for other in others if other != old]
        if others:
            found[pick] = others[0]
    return found


def _reduced(picks: Picks, optional: Picks) -> Picks:
    """Without the optional values, except those whose absence would replace the object."""
    kept: Picks = {}
    for pick, value in picks.items():
        if pick not in optional or not _changes_in_place(pick) or not is_removable(pick.attribute):
            kept[pick] = value
        kept |= {above: PRESENT for above in pick.ancestors if not is_removable(above.attribute)}
    return kept


def _is_expected(attribute: Attribute) -> bool:
    return "read" in attribute.carried_by and not (attribute.may_be_absent or attribute.sensitive)
