"""Fields that a pair of actions switches, such as `.../activate` and `.../deactivate`."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from providergen.graph import Lifecycle
from providergen.infer.calls.nearby import FieldCall, FieldCalls, NearbyWrite
from providergen.naming import fold, singular, words
from providergen.spec import Kind, Mark, Property, SpecOperation
from providergen.vocabulary.actions import PATH_FILLER, SWITCH_FILLER, SWITCHES, SwitchWords
from providergen.vocabulary.states import GONE_STATES, PROGRESS_VALUE


class Action(NamedTuple):
    """A call that needs nothing but the object's address."""

    operation: SpecOperation
    words: tuple[str, ...]
    fields: tuple[tuple[str, Any], ...] = ()


def actions_among(writes: list[NearbyWrite], noun: str) -> Iterator[Action]:
    """One whose body only chooses a kind of action counts once for each kind."""
    filler = PATH_FILLER | set(words(noun))
    for write in writes:
        needed = write.required_members
        if write.parameters or not write.words or len(needed) > 1:
            continue
        said = tuple(word for word in write.words if word not in filler)
        request = write.operation.request
        if not needed and not (request and request.is_required and request.schema.element):
            yield Action(write.operation, said)
        if needed and not said:
            for kind in needed[0].schema.enum:
                chosen = tuple(word for word in words(str(kind)) if word not in filler)
                yield Action(write.operation, chosen, ((needed[0].name, kind),))


def switches_of(lifecycle: Lifecycle, writes: list[NearbyWrite]) -> FieldCalls:
    actions = [action for action in actions_among(writes, lifecycle.noun) if action.words]
    if len(actions) < 2 or not lifecycle.stored:
        return {}
    members = [m for m in lifecycle.stored.schema.properties.values() if _is_open(m, lifecycle)]
    found: FieldCalls = {}
    for switch, topic, on, off in _pairs(actions):
        fitting = [(m, values) for m in members if (values := _values(m, switch, topic))]
        # Of `enabled` and `active`, the one that is spelt like the verb.
        fitting.sort(key=lambda pair: not _is_spelt_like(pair[0], switch))
        if len(fitting) == 1 or (fitting and _is_spelt_like(fitting[0][0], switch)):
            member, values = fitting[0]
            why = f"{on.operation} and {off.operation} switch it."
            calls = [
                FieldCall(action.operation, action.operation.at, why, value, fields=action.fields)
                for action, value in zip((on, off), values, strict=True)
            ]
            found.setdefault(fold(member.name), calls)
    return found


def _is_open(member: Property, lifecycle: Lifecycle) -> bool:
    """Whether the update leaves the field to an action. One that reuses the read's schema may."""
    if len(member.key) > 1 or member.schema.broken:
        return False
    taken = lifecycle.updated.schema.by_fold.get(fold(member.name)) if lifecycle.updated else None
    return not taken or bool(taken[0].marked(Mark.READ_ONLY)) or taken[0].at == member.at


def _pairs(actions: list[Action]) -> Iterator[tuple[SwitchWords, str, Action, Action]]:
    """Opposite actions, with what else they name: `enable_backups` has the topic backup."""
    posts = [action for action in actions if action.operation.method != "DELETE"]
    deletes = {a.words: a for a in actions if a.operation.method == "DELETE"}
    for switch in SWITCHES:
        ons = {_topic(a.words, {switch.on}): a for a in posts if switch.on in a.words}
        offs = {_topic(a.words, {switch.off}): a for a in posts if switch.off in a.words}
        for topic, on in ons.items():
            if topic in offs:
                yield switch, topic, on, offs[topic]
        # `PUT .../lock`, which `DELETE .../lock` undoes.
        for action in posts:
            undo = deletes.get(action.words)
            if undo and action.words == (switch.off,):
                yield switch, "", undo, action
            elif undo and action.words == (switch.on,):
                yield switch, "", action, undo


def _topic(said: tuple[str, ...], besides: set[str] | frozenset[str]) -> str:
    return "".join(singular(word) for word in said if word not in besides)


def _values(member: Property, switch: SwitchWords, topic: str) -> tuple[str, str] | None:
    """The texts of the values that the two actions give the field, if it is theirs."""
    said, states = tuple(words(member.name)), switch.on_states | switch.off_states
    if _topic(said, SWITCH_FILLER | states) != topic:
        return None
    if member.schema.kind is Kind.BOOLEAN:
        if switch.off_states.intersection(said):
            return "false", "true"
        # "Active" may mean anything beside `lock` or `archive`.
        is_on = switch.on_states.intersection(said) and not switch.on.startswith("un")
        return ("true", "false") if is_on or (topic and states.isdisjoint(said)) else None
    # With a value such as PENDING, the field reports progress, which the provider waits on.
    values = [value for value in member.schema.enum if isinstance(value, str)]
    on = [value for value in values if fold(value) in switch.on_states]
    off = [value for value in values if fold(value) in switch.off_states]
    others = [fold(value) for value in values if value not in (*on, *off)]
    is_report = any(PROGRESS_VALUE.search(value) or value in GONE_STATES for value in others)
    return (on[0], off[0]) if len(on) == len(off) == 1 and not is_report else None


def _is_spelt_like(member: Property, switch: SwitchWords) -> bool:
    stems = (switch.on[:5], switch.off[:5])
    return any(word.startswith(stems) for word in words(member.name))
