"""Calls at a collection's own path, or at a word after it, that concern one of its members."""

from providergen.graph import intent
from providergen.graph.lifecycle import Lifecycle
from providergen.graph.resemblance import LIKENESS_OF_READ, resemblance
from providergen.graph.routes import ANY, Route
from providergen.graph.sitemap import Sitemap
from providergen.naming import ID_WORDS, fold, words
from providergen.spec import Mark, SpecOperation
from providergen.vocabulary.verbs import BRINGING_VERBS, SAYS_UPSERT


def id_names(lifecycle: Lifecycle) -> set[str]:
    """The folded names under which a call may take the object's own id."""
    if not lifecycle.item_route.is_item:
        return {*ID_WORDS, *(fold(lifecycle.noun) + word for word in ID_WORDS)}
    parameter = lifecycle.item_route.parameters[-1][0]
    return {fold(parameter), *words(parameter)[-1:]}


def read_beside(sitemap: Sitemap, create: SpecOperation) -> SpecOperation | None:
    """`GET /agents/{id}` for `POST /agents/register`, where no `POST /agents` makes one."""
    route = Route.of(create.path)
    collection = route.template[:-1]
    if create.method != "POST" or route.is_item or route.is_action or collection[-1:] == (ANY,):
        return None
    read = sitemap.on((*collection, ANY), "GET")
    if not read or sitemap.on(collection, "POST") or sitemap.on(route.template, "GET"):
        return None
    is_new = intent.says_create(create) or intent.mentions_create(create)
    if not (is_new or route.noun in BRINGING_VERBS):
        return None
    reply = Lifecycle(create).reply
    has_id = reply and not reply.names.isdisjoint(id_names(Lifecycle(create, read)))
    return read if has_id and resemblance(create, read) >= LIKENESS_OF_READ else None


def delete_by_key(sitemap: Sitemap, bare: Lifecycle) -> SpecOperation | None:
    """`DELETE /labels?id=`, for what is read at `/labels/{id}`."""
    delete = sitemap.on(bare.route.template, "DELETE")
    if not delete or not bare.is_right_above_item:
        return None
    needed = _needed_by(delete)
    return delete if len(needed) == 1 and needed <= id_names(bare) else None


def is_removed_by_key(lifecycle: Lifecycle) -> bool:
    """Whether a collection's DELETE requires just what its POST does, and its list shows that."""
    delete, sent, stored = lifecycle.delete, lifecycle.created, lifecycle.stored
    if not delete or not sent or not stored or not stored.array:
        return False
    needed = _needed_by(delete)
    given = {fold(member.name) for member in sent.schema.properties.values() if member.required}
    return bool(needed) and needed <= given & stored.names and not intent.says_many(delete)


def is_upsert(bare: Lifecycle) -> bool:
    """Whether the create says that it also updates the object whose id its body has."""
    create, sent = bare.first, bare.created
    if not sent or sent.array or not bare.is_right_above_item:
        return False
    says_so = SAYS_UPSERT.search(f"{' '.join(words(create.id))} {create.summary}")
    # An optional id in a schema that responses share may only be there to be read.
    is_shared = bare.stored is not None and bare.stored.schema.identity == sent.schema.identity
    keys = (m for m in sent.schema.properties.values() if fold(m.name) in id_names(bare))
    taken = (key for key in keys if not key.marked(Mark.READ_ONLY))
    return bool(says_so) and any(key.required or not is_shared for key in taken)


def _needed_by(call: SpecOperation) -> set[str]:
    """The folded names of what it requires in its query or body. None of them may be a list."""
    if call.broken:
        return set()
    needed = [(p.name, p.schema) for p in call.parameters if p.required and p.location == "query"]
    needed += [(member.name, member.schema) for member in call.required_members]
    is_plain = all(schema.kind.is_scalar for _, schema in needed)
    return {fold(name) for name, _ in needed} if is_plain else set()
