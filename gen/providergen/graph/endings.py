"""The action that deletes an object which has no DELETE, such as `POST .../terminate`.

It is only a candidate: the provider takes an object out of state when a read shows it gone.
"""

from providergen.graph.lifecycle import Lifecycle
from providergen.graph.placement import is_job
from providergen.graph.routes import Route
from providergen.graph.sitemap import Sitemap
from providergen.naming import fold, words
from providergen.spec import Kind, Property, SpecOperation
from providergen.vocabulary.actions import (
    DESTROYING_VERBS,
    REVIVING_VERBS,
    SAYS_FOR_GOOD,
    SAYS_KEPT,
    STATES_AFTER,
    SWITCH_FILLER,
)
from providergen.vocabulary.verbs import ENDING_VERBS


def endings(sitemap: Sitemap, lifecycle: Lifecycle) -> list[SpecOperation]:
    """The actions whose verbs may mean that the object is deleted."""
    return [op for op in _actions(sitemap, lifecycle) if verb_of(op, lifecycle) in ENDING_VERBS]


def deleting_action(sitemap: Sitemap, lifecycle: Lifecycle) -> SpecOperation | None:
    """One that is said to be for good, or that leads to a state which no other action leaves."""
    if not lifecycle.stored or lifecycle.stored.array or is_job(lifecycle.noun):
        return None
    verbs = {verb_of(action, lifecycle) for action in _actions(sitemap, lifecycle)}
    found = []
    for action in filter(_needs_nothing, endings(sitemap, lifecycle)):
        verb, text = verb_of(action, lifecycle), f"{action.summary}. {action.description}"
        # A purge deletes what an object holds.
        is_said = verb != "purge" and (verb in DESTROYING_VERBS or SAYS_FOR_GOOD.search(text))
        is_final = end_state(action, lifecycle) and verbs.isdisjoint(REVIVING_VERBS)
        if (is_said or is_final) and not SAYS_KEPT.search(text):
            found.append(action)
    strongest = [op for op in found if verb_of(op, lifecycle) in DESTROYING_VERBS] or found
    return strongest[0] if len(strongest) == 1 else None


def end_state(action: SpecOperation, lifecycle: Lifecycle) -> tuple[Property, str] | None:
    """The field that shows the action to have been done, and the text of its value then."""
    states = STATES_AFTER.get(verb_of(action, lifecycle), frozenset())
    if not lifecycle.stored or not states:
        return None
    for member in lifecycle.stored.schema.properties.values():
        # What an update can set back is no end.
        if member.schema.broken or _is_updated_apart(member, lifecycle):
            continue
        name = "".join(word for word in words(member.name) if word not in SWITCH_FILLER)
        if member.schema.kind is Kind.BOOLEAN and name in states:
            return member, "true"
        if name:
            continue
        for value in member.schema.enum:
            if fold(str(value)) in states:
                return member, str(value)
    return None


def verb_of(action: SpecOperation, lifecycle: Lifecycle) -> str:
    """`_shut-down` gives shutdown, and `terminate-widget` terminate."""
    template = Route.of(action.path).template
    return fold(template[-1]).removesuffix(fold(lifecycle.noun)) if template else ""


def _is_updated_apart(member: Property, lifecycle: Lifecycle) -> bool:
    taken = lifecycle.updated.schema.member(member.name) if lifecycle.updated else None
    return taken is not None and taken.at != member.at


def _actions(sitemap: Sitemap, lifecycle: Lifecycle) -> list[SpecOperation]:
    item = lifecycle.item_route
    if not item.is_item:
        return []
    homes = (item.template, (*item.template, "actions"), (*item.template, "lifecycle"))
    return [operation for home in homes for operation in sitemap.below(home)]


def _needs_nothing(action: SpecOperation) -> bool:
    if action.broken or (action.request and action.request.schema.broken):
        return False
    needs_query = any(p.required and p.location == "query" for p in action.parameters)
    return not needs_query and not action.required_members
