"""Optional attributes to which the server gives a value of its own.

Those that the config's `filled_in` names become optional_computed. Those that cannot, and those
that are only likely to be filled in, stay optional and get `has_server_default`.
"""

from providergen.infer.evidence import Claim, Evidence, Question, Strength
from providergen.infer.fields import Field, descendants
from providergen.infer.overrides import field_at
from providergen.infer.rules.names import is_free_text
from providergen.infer.wire.decision import Decision
from providergen.infer.wire.responses import is_read_back
from providergen.infer.wire.settings import ResourceDraft
from providergen.model import Flag, Type
from providergen.naming import fold
from providergen.vocabulary.fields import CAPTION_FIELDS, LABEL_FIELDS


def apply_filled_in(draft: ResourceDraft) -> None:
    root, said = draft.root, draft.stated("filled_in")
    if not said or said.value == ["none"] or not root.subject.lifecycle.create:
        return
    if said.value == ["all"]:
        fields = root.members
    elif "filled_in" in draft.choice.entry.model_fields_set:
        fields = list(filter(None, (field_at(root, path, said.at) for path in said.value)))
    else:
        # Not every resource of an API has each of these.
        fields = [field for field in root.members if fold(field.name) in map(fold, said.value)]
    evidence = Evidence(Claim.SERVER_FILLS, Strength.CONFIG, said.at, said.why, "configured_fill")
    for field in fields:
        is_stated = field.override and field.override.stated_flag
        if not field.is_settable or not field.sides or is_stated:
            continue
        parts = (field, *descendants(field))
        if any(part.flag is Flag.REQUIRED for part in parts):
            draft.server_defaults.update(parts)
        else:
            field.overrule(Question.FILL, evidence)
            draft.filled_in.add(field)


def server_default(field: Field, draft: ResourceDraft) -> Decision | None:
    """Whether a value that an import finds, and the configuration omits, is the server's own."""
    if field.flag is not Flag.OPTIONAL or not field.subject.lifecycle.create:
        return None
    said = draft.stated("filled_in")
    if not is_read_back(field) or (said and said.value == ["none"]):
        return None
    if said and field in draft.server_defaults:
        return said._replace(value=True)
    answer = field.answers.get(Question.FILL)
    if answer and answer.strength is Strength.TRAFFIC:
        return None  # It was seen to stay empty.
    all_evidence = answer.evidence if answer else ()
    for evidence in all_evidence:
        # Its flag is optional all the same, as for an object with a required member.
        if evidence.claim is Claim.SERVER_FILLS:
            return Decision(True, evidence.message, evidence.at, evidence.strength)
    if _is_the_users_own(field):
        return None
    why = "Servers usually hold a value for such a setting."
    return Decision(True, why, field.at, Strength.CONVENTION)


def _is_the_users_own(field: Field) -> bool:
    """A server seldom makes one of these up, so a configuration that omits it has removed it."""
    if field.reference or field.says(Question.SECRECY, Claim.SECRET):
        return True
    if field.shape.type is Type.STRING and not field.shape.schema.enum:
        return is_free_text(field) or "_".join(field.words) in CAPTION_FIELDS
    is_labels = not LABEL_FIELDS.isdisjoint(field.words[-1:])
    return field.shape.type.is_collection and (is_labels or bool(field.members))
