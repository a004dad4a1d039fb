"""Where a create gives the new object's id, and whether it could take over an old one."""

from providergen.graph.payloads import is_wrapper
from providergen.infer.evidence import Strength
from providergen.infer.fields import Field
from providergen.infer.wire.decision import Decision, guess
from providergen.infer.wire.jobs import named_job
from providergen.infer.wire.paging import members_within
from providergen.infer.wire.settings import ResourceDraft, infers
from providergen.model import Flag, Wire
from providergen.naming import ID_WORDS, fold, is_id
from providergen.spec import Kind, SpecOperation
from providergen.vocabulary.identifiers import NAME_FIELDS
from providergen.vocabulary.verbs import SAYS_UPSERT


def says_it_overwrites(create: SpecOperation) -> bool:
    return bool(SAYS_UPSERT.search(f"{create.id} {create.description}"))


def _unsent_id(draft: ResourceDraft) -> Field | None:
    """The part of the identity that only the create's answer can give."""
    if not draft.root.subject.lifecycle.create:
        return None
    return next((field for field in draft.identity if field.flag is not Flag.REQUIRED), None)


@infers(Wire)
def id_from(draft: ResourceDraft) -> Decision | None:
    subject, own = draft.root.subject, _unsent_id(draft)
    create, reply = subject.lifecycle.first, subject.lifecycle.reply
    if not own or (reply and "reply" in own.sides) or named_job(draft, create):
        return None
    names = (
        [own.wire_name, *(p.name for _, p in own.binding.uses)] if own.binding else [own.wire_name]
    )
    names += [f"{subject.noun}_id", *ID_WORDS[:2]] if is_id(names[-1]) or not own.sides else []
    # A client's `clientId` is not its `id`.
    others = {
        fold(field.wire_name) for field in draft.root.members if field is not own and field.sides
    }
    spellings = {fold(name): name for name in reversed(names) if fold(name) not in others}
    names = list(reversed(spellings.values()))
    members = list(members_within(create.response.schema, 2)) if create.response else []
    declared = [path for path, schema in members if schema.kind.is_scalar]
    envelope = reply.envelope if reply else ()
    # The `id` of some other object in the response is not this one's.
    paths = [
        path
        for name in names
        for path in declared
        if fold(path[-1]) == fold(name)
        and (
            len(path) == 1 or not is_id(name) or fold(name) not in ID_WORDS or path[:-1] == envelope
        )
    ]
    if stated := draft.stated("response_envelope", "create"):
        envelope = tuple(stated.value)
    is_undescribed = not reply or not reply.names or stated
    if is_undescribed and (envelope or not declared):
        paths += [(*envelope, name) for name in names]
    # An id that the spec leaves out may be in a wrapper that it describes as a field.
    wrappers = [path for path, _ in members if len(path) == 1 and is_wrapper(path[0])]
    paths = paths or [(*key, name) for key in wrappers if key != envelope for name in names]
    if not paths or ("202" in create.statuses and not reply):
        return None
    sources = (
        "body",
        "location",
        *dict.fromkeys(f"$.{'.'.join(p)}" for p in paths),
        "text",
        "list",
    )
    why = "The response does not have the id where the read has it."
    return guess(sources, why, create.at, [(source,) for source in sources[2:]])


def _sent_and_shown(draft: ResourceDraft) -> list[Field]:
    sent = [f for f in draft.root.members if f.create and f.is_settable and f.shape.type.is_scalar]
    return [field for field in sent if field.returned and not field.is_parameter]


def _names(draft: ResourceDraft) -> list[Field]:
    """The fields that may be the object's name, the likeliest first."""
    noun, sent = fold(draft.root.subject.noun), _sent_and_shown(draft)
    likeliest = (f"{noun}id", f"{noun}name", *NAME_FIELDS)
    return [field for name in likeliest for field in sent if fold(field.wire_name) == name]


@infers(Wire)
def has_no_name(draft: ResourceDraft) -> Decision | None:
    if draft.stated("match_by") or _names(draft) or not match_by(draft):
        return None
    return Decision(True, "No field is called like a name.", draft.root.at)


@infers(Wire)
def match_by(draft: ResourceDraft) -> Decision | None:
    subject = draft.root.subject
    if not _unsent_id(draft) or not (
        draft.stated("list_") or subject.context.discovery.listing(subject.lifecycle)
    ):
        return None
    root, sent, named = draft.root, _sent_and_shown(draft), _names(draft)
    required = [field for field in sent if field.flag is Flag.REQUIRED]
    # A name need only be unique within what the object belongs to.
    owners = [field for field in required if is_id(field.wire_name)]
    keys = dict.fromkeys([*named[:1], *owners] if named else required)
    why = "The create sends it, and the list shows it."
    others = [*([field, *owners] for field in named[1:]), required]
    candidates = [tuple(dict.fromkeys(field.name for field in other)) for other in others if other]
    return guess(tuple(field.name for field in keys), why, next(iter(keys), root).at, candidates)


@infers(Wire)
def lists_first(draft: ResourceDraft) -> Decision | None:
    create, sources = draft.root.subject.lifecycle.first, draft.stated("id_from")
    if not _unsent_id(draft):
        return None
    if sources:
        return sources._replace(value="list" in sources.value)
    has_body = create.response and create.response.schema.kind is not Kind.BOOLEAN
    why = "The spec does not say where the id comes, so it may have to come from the list."
    return Decision(not has_body and not create.returns_location, why, create.at)


@infers(Wire)
def singleton(draft: ResourceDraft) -> Decision | None:
    lifecycle = draft.root.subject.lifecycle
    create, is_listed = lifecycle.create, lifecycle.stored and lifecycle.stored.array
    if not create or is_listed or any(field.is_identifier for field in draft.identity):
        return None
    return Decision(True, "It has no id of its own.", create.at)


@infers(Wire)
def keep_on_destroy(draft: ResourceDraft) -> Decision | None:
    is_stated = "delete" in draft.choice.entry.model_fields_set
    if not is_stated or draft.root.subject.lifecycle.delete:
        return None
    why = "The config says that there is no delete."
    return Decision(True, why, draft.choice.at.child("delete"), Strength.CONFIG)


@infers(Wire)
def never_overwrites(draft: ResourceDraft) -> Decision | None:
    """Only the config or the server itself can say this. A spec's silence does not."""
    said = draft.stated("create_overwrites")
    return said._replace(value=not said.value) if said else None


@infers(Wire)
def promises_201(draft: ResourceDraft) -> Decision | None:
    create = draft.root.subject.lifecycle.create
    if not create or "200" in create.statuses or draft.stated("created_status"):
        return None
    return Decision("201" in create.statuses, "The spec has 201 for a new object.", create.at)


@infers(Wire)
def create_overwrites(draft: ResourceDraft) -> Decision | None:
    lifecycle = draft.root.subject.lifecycle
    create, is_listed = lifecycle.create, lifecycle.stored and lifecycle.stored.array
    if not create or singleton(draft):
        return None
    if create.method != "POST":
        return Decision(True, f"A {create.method} overwrites what exists.", create.at)
    if create is lifecycle.update:
        return Decision(True, "The same call creates and updates.", create.at)
    if says_it_overwrites(create):
        return guess(
            True, "The create's name or description says that it updates too.", create.at, [False]
        )
    is_attachment = bool(is_listed) and all(field.is_settable for field in draft.identity)
    why = "It attaches something, which may be attached already."
    return guess(is_attachment, why, create.at, [False])


@infers(Wire)
def created_status(draft: ResourceDraft) -> Decision | None:
    create = draft.root.subject.lifecycle.create
    if not create or not {"200", "201"} <= create.statuses.keys() or not draft.identity:
        return None
    if not any(field.is_identifier or not field.binding for field in draft.identity):
        return None
    # Some frameworks list a bare 201 for every POST, and answer 200.
    is_boilerplate = "200" in create.statuses_with_body and "201" not in create.statuses_with_body
    why = "The spec has both 200 and 201, so 200 is for an object that exists."
    return None if is_boilerplate else guess(201, why, create.at.child("responses", "200"), [200])
