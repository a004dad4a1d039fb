"""Finds values that the API takes and shows, so that a made-up one never fails the provider."""

import os
from dataclasses import dataclass
from typing import Any

from providergen.document import dig
from providergen.emit.examples import hcl
from providergen.model import Type
from providergen.probe.answers import Refusal, Stop
from providergen.probe.bench import Bench
from providergen.probe.descriptions import Values, with_json
from providergen.probe.experiments import first_object
from providergen.probe.inputs import PRESENT, Input, Picks, as_value, assembled
from providergen.probe.least import is_created, is_optional_part
from providergen.probe.notebook import Echo, Notebook, echo_of
from providergen.probe.running import Run
from providergen.probe.sandbox import Sandbox, Thing
from providergen.verify.live.marks import marks_in, renewed
from providergen.verify.subjects import Subject, is_removable
from providergen.verify.trials import Case, Step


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


def rehearse(run: Run, subject: Subject) -> Script:
    """Raises Stop if the provider cannot be tried. The resource's parents stay until a sweep."""
    bench, thing = first_object(run.benches(subject.name, {}, ()), Notebook())
    if thing.id_at:
        place = ".".join(thing.id_at)
        raise Stop(f"the provider would lose it, as its create has the id in `{place}` (id_from)")
    taken: Picks = {}
    if subject.resource.operations["delete"] and subject.resource.operations["read"]:
        taken = _taken(bench, subject)
        thing = _together(bench, taken)
    places = {each: _place(bench, thing, each) for each in thing.picks if each.is_leaf}
    watched = {each: place for each, place in places.items() if place is not None}
    if subject.resource.operations["delete"]:
        bench.sandbox.clear()

    inventor = bench.sandbox.inventor
    created = {
        each: renewed(value, inventor) if each.is_leaf and each.given is None else value
        for each, value in thing.picks.items()
    }
    changes = {e: new for e in created if (new := _changed(bench, e, created[e], e in watched))}
    updated = created | {each: new[0] for each, new in changes.items()}
    picks = {Step.CREATE: created, Step.UPDATE: updated, Step.REMOVE: _reduced(bench, updated)}
    values = {step: assembled(bench.subject.inputs, each, inventor) for step, each in picks.items()}
    written = (with_json(subject.resource.attributes, each, hcl.Json) for each in values.values())
    shows_change = any(each in watched and not each.attribute.sensitive for each in changes)
    unshown = (each for each in taken if each not in thing.picks and _is_expected(subject, each))
    return Script(
        Case(subject, "server", next(written), next(written), next(written), shows_change),
        bench.sandbox,
        values,
        {each.path: place for each, place in watched.items()},
        [each.path for each in unshown],
    )


def _taken(bench: Bench, subject: Subject) -> Picks:
    """The optional attributes that take any text at all. Of others, nobody knows what a value means."""
    prefix, taken = bench.sandbox.inventor.prefix, {}
    spare = [each for each in bench.subject.all if _is_spare(bench, subject, each)]
    for holder in (above for each in spare for above in each.ancestors):
        bench.choices(holder)

    def attempt(group: Picks) -> Refusal | None:
        made = bench.create(group, "part")
        taken.update(group if isinstance(made, Thing) else {})
        return made if isinstance(made, Refusal) else None

    picks = bench.first_choices(spare)
    numbers = os.environ.get("NUMBERS")
    bench.sift(
        {
            e: v
            for e, v in picks.items()
            if marks_in(v, prefix) or (numbers and type(v) in (int, float))
        },
        attempt,
    )
    return taken


def _is_spare(bench: Bench, subject: Subject, each: Input) -> bool:
    if not each.is_leaf or each in bench.least or each.field.is_in_collection:
        return False
    parts = [subject.attributes.get(part.path) for part in (each, *each.ancestors)]
    is_plain = all(a and a.flag.is_settable and not a.deprecated and not a.reference for a in parts)
    is_free = is_optional_part(bench, each) and each.path not in subject.constrained
    return is_plain and is_free and is_created(each)


def _together(bench: Bench, taken: Picks) -> Thing:
    """An object that shows every optional value that it was given."""
    picks = dict(taken)
    while picks:
        made = bench.create(picks, "part")
        if isinstance(made, Refusal):
            # Each was taken, so some of them exclude each other.
            picks = dict(list(picks.items())[: len(picks) // 2])
            continue
        shown = {e: value for e, value in picks.items() if _place(bench, made, e) is not None}
        if len(shown) == len(picks):
            return made
        picks = shown
    return bench.usable({})


def _place(bench: Bench, thing: Thing, each: Input) -> bool | None:
    """Whether the read has the value in its own place, or None if it has it nowhere."""
    prefix, sent = bench.sandbox.inventor.prefix, dig(thing.sent, each.path.split("."))
    if sent is None:
        return None
    if not (marks := marks_in(sent, prefix)):
        return echo_of(sent, bench.shown(thing, each)) is Echo.KEPT or None
    if marks <= marks_in(bench.shown(thing, each), prefix):
        return True
    return False if marks <= marks_in(thing.read.wire, prefix) else None


def _changed(bench: Bench, each: Input, value: Any, is_watched: bool) -> tuple[Any] | None:
    """The name stays, since the journal finds the object by it."""
    parts = (each, *each.ancestors)
    if not each.is_leaf or any(p.attribute.replace or p.attribute.on_change for p in parts):
        return None
    if each is bench.subject.name_input or not is_optional_part(bench, each):
        return None
    if each.field.override and each.field.override.sample_update is not None:
        return (as_value(each.attribute, each.field.override.sample_update),)
    if each.given is not None or not is_watched:
        return None
    others = [renewed(value, bench.sandbox.inventor)]
    others += (
        bench.invented(each, value) if each.attribute.type in (Type.INTEGER, Type.NUMBER) else []
    )
    return next(((other,) for other in others if other != value), None)


def _reduced(bench: Bench, picks: Picks) -> Picks:
    """What a create could not do without stays, and so does whatever would replace the object."""
    kept: Picks = {}
    for each, value in picks.items():
        is_fixed = any(a.attribute.replace or a.attribute.on_change for a in each.ancestors)
        if each in bench.least or is_fixed or not is_removable(each.attribute):
            kept[each] = value
        kept |= {above: PRESENT for above in each.ancestors if not is_removable(above.attribute)}
    return kept


def _is_expected(subject: Subject, each: Input) -> bool:
    attribute = subject.attributes[each.path]
    return "read" in attribute.carried_by and not (attribute.may_be_absent or attribute.sensitive)
