"""Whether an item at another path is the very thing that a create makes.

A wrong yes makes a destroy delete something else, such as a parent or a team's member.
"""

from providergen.graph import intent
from providergen.graph.lifecycle import Lifecycle
from providergen.graph.payloads import Payload
from providergen.graph.routes import Route
from providergen.graph.sitemap import Sitemap
from providergen.naming import ID_WORDS, fold, is_id, singular, snake
from providergen.spec import Kind, Mark, SpecOperation
from providergen.vocabulary.identifiers import ATTACHMENT_FIELDS, GENERIC_IDENTIFIERS
from providergen.vocabulary.states import RUN_NOUNS


def is_job(noun: str) -> bool:
    return noun.rpartition("_")[2] in RUN_NOUNS | {"operation"}


def why_another(create: SpecOperation, home: Route) -> str | None:
    """What the item at `home` may be instead. None if it is what the create makes."""
    route = Route.of(create.path)
    if route.is_action or intent.searches(create):
        return "what the create acts on"
    if _names_as_parent(create, home) and not route.adds_child_of(home):
        return "its parent"
    if (
        is_job(home.noun)
        and home.noun != route.noun
        and not route.noun.endswith(home.noun.split("_")[-1])
    ):
        return "a job that the create starts"
    if route.parents - home.parents and home.parents - route.parents:
        return "something under another parent"
    is_under_more = bool(route.parents - home.parents) or route.adds_child_of(home)
    if intent.says_attach(create) or _only_points(create, home, is_under_more):
        return "what the create only attaches"
    return None


def _names_as_parent(create: SpecOperation, home: Route) -> bool:
    """Whether the create is told which item at `home` to work in, by its path or by its body."""
    route = Route.of(create.path)
    if home.lies_above(route):
        return True
    if route.lies_above(home):
        return False
    owners = {route.owner_of(index) for _, index in route.parameters}
    if home.noun in owners:
        return True
    sent = Lifecycle(create).created
    if not sent or home.noun == route.noun:
        return False
    return any(fold(home.noun) + word in sent.names for word in ID_WORDS)


def adds_to_item(create: SpecOperation, read: SpecOperation) -> bool:
    """Whether it returns the item that it adds to, which then only looks like something new."""
    route, home = Route.of(create.path), Route.of(read.path)
    own = {name for name, _ in home.parameters[-1:] if fold(name) not in GENERIC_IDENTIFIERS}
    if not route.adds_child_of(home):
        return any(name in own for name, _ in route.parameters)
    sent, stored = Lifecycle(create).created, Lifecycle(read=read).stored
    return bool(sent and stored and 2 * len(sent.names & stored.names) <= len(sent.names))


def only_changes_item(sitemap: Sitemap, create: SpecOperation) -> bool:
    """Whether a write at an item's own path puts something into that item, and does not make it."""
    route, sent = Route.of(create.path), Lifecycle(create).created
    # `POST /streams` makes `/streams/{id}`, and not `/streams/{id}/{kind}/{asset}`.
    ends = range(route.nouns[-1][1] + 2 if route.nouns else 1, len(route.template))
    is_deeper = any(sitemap.on(route.template[:end], "DELETE") for end in ends)
    rivals = [None if is_deeper else sitemap.creator_of(route.template)]
    rivals.append(sitemap.on(route.template, "PUT"))
    rival = next((op for op in rivals if op and op is not create), None)
    if create.method == "PATCH":
        return rival is not None or not intent.says_create(create)
    made = Lifecycle(rival).created if rival else None
    is_verb_after_item = route.step == "create" and not create.path.rstrip("/").endswith("}")
    if is_verb_after_item and (rival or create.path.rstrip("/").endswith("add")):
        return True
    if not sent:
        return False
    if not made:
        return _fills_a_list_of(sent, Lifecycle(read=sitemap.on(route.template, "GET")).stored)
    theirs = (
        made.names
        - {fold(member.name) for member in made.schema.read_only_members}
        - GENERIC_IDENTIFIERS
    )
    is_less = _holds_only_lists(sent) and bool(theirs - sent.names)
    return bool(theirs) and (is_less or not sent.names & theirs)


def _holds_only_lists(sent: Payload) -> bool:
    return all(member.schema.kind is Kind.ARRAY for member in sent.schema.properties.values())


def _fills_a_list_of(sent: Payload, stored: Payload | None) -> bool:
    """Whether the body is elements for an object whose id only the server gives out."""
    if not stored or not any(fold(m.name) in ID_WORDS for m in stored.schema.read_only_members):
        return False
    if sent.names & stored.names:
        return _holds_only_lists(sent)
    elements = (member.schema.element for member in stored.schema.properties.values())
    return any(element and sent.names <= element.by_fold.keys() for element in elements)


def _only_points(create: SpecOperation, home: Route, is_under_more: bool) -> bool:
    """Whether the body picks something that exists, rather than describing something new.

    Under a parent that the item does not have, a body that could be either is taken to pick.
    """
    sent = Lifecycle(create).created
    if sent is None:
        return is_under_more and not intent.mentions_create(create)
    nouns = {fold(home.noun), fold(Route.of(create.path).noun)}
    keys = nouns | {noun + word for noun in (*nouns, "") for word in ID_WORDS}
    members = [m for m in sent.schema.properties.values() if not m.marked(Mark.READ_ONLY)]
    own = [m for m in members if fold(singular(snake(m.name))) in keys]
    content = [m for m in members if m not in own and not is_id(singular(snake(m.name)))]
    if any(member.required for member in own):
        return not intent.mentions_create(create) or not content
    if any(fold(member.name) not in ATTACHMENT_FIELDS for member in content):
        return False
    if not is_under_more:
        return any(fold(m.name) not in ID_WORDS for m in own) and not intent.mentions_create(create)
    is_new = intent.says_create(create) or intent.mentions_create(create)
    return not content or not is_new or intent.says_add(create)
