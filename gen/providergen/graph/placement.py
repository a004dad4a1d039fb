"""Whether an item at another path is the very thing that a create makes.

A wrong yes makes a destroy delete something else, such as a parent or a team's member.
"""

from providergen.graph import intent
from providergen.graph.lifecycle import Lifecycle
from providergen.graph.routes import Route
from providergen.naming import ID_WORDS, fold, is_id, singular, snake
from providergen.spec import Mark, Operation

# Started and watched, but not managed, unless the API can also delete them.
JOBS = frozenset({"analysis", "build", "execution", "export", "job", "run", "scan", "task"})
# An attachment takes these too, to pick what it attaches or to say on what terms.
_PICKS = frozenset(
    {"email", "key", "login", "name", "permission", "permissions", "role", "roles", "slug"}
    | {"type", "username"}
)


def why_another(create: Operation, home: Route) -> str | None:
    """What the item at `home` may be instead. None if it is what the create makes."""
    route = Route.of(create.path)
    if route.is_action or intent.searches(create):
        return "what the create acts on"
    if home.lies_above(route) and not route.adds_child_of(home):
        return "its parent"
    is_job = home.noun.rpartition("_")[2] in JOBS | {"operation"}
    if is_job and home.noun != route.noun and not route.noun.endswith(home.noun.split("_")[-1]):
        return "a job that the create starts"
    if route.parents - home.parents and home.parents - route.parents:
        return "something under another parent"
    is_under_more = bool(route.parents - home.parents) or route.adds_child_of(home)
    if intent.says_attach(create) or _only_points(create, home, is_under_more):
        return "what the create only attaches"
    return None


def _only_points(create: Operation, home: Route, is_under_more: bool) -> bool:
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
    if any(fold(member.name) not in _PICKS for member in content):
        return False
    if not is_under_more:
        return any(fold(m.name) not in ID_WORDS for m in own) and not intent.mentions_create(create)
    is_new = intent.says_create(create) or intent.mentions_create(create)
    return not content or not is_new or intent.says_add(create)
