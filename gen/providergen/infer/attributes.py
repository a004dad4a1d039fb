"""Decided fields as the model's attributes."""

from collections.abc import Mapping
from operator import attrgetter
from typing import Any

from providergen.graph import Lifecycle
from providergen.infer.blocks import is_block, wrapped_in
from providergen.infer.checks import checks_of, default_of
from providergen.infer.declared import with_declaration
from providergen.infer.documentation import deprecation_of
from providergen.infer.evidence import Claim, Evidence, Question
from providergen.infer.fields import Field
from providergen.infer.names import RESERVED, pulumi_names
from providergen.infer.pulumi_types import shared_type
from providergen.infer.uploads import with_upload
from providergen.infer.variants import variants_of
from providergen.infer.wire import requests, responses
from providergen.infer.wire.learnt import learnt
from providergen.infer.wire.settings import ResourceDraft
from providergen.infer.wire.values import is_live_counter, settings_of_input, with_override
from providergen.infer.wire.write_only import with_write_only
from providergen.model import Attribute, Certainty, Flag, Reason
from providergen.model.attribute import Scalar
from providergen.naming import ID_WORDS, is_id, snake
from providergen.observations.records import Fact
from providergen.vocabulary.actions import SAYS_NEW_ID
from providergen.vocabulary.identifiers import CONSTANT_FIELD_WORDS

_QUESTIONS = tuple(Question)
_SUREST_FIRST = tuple(Certainty)
_RESTS_ON = {
    Flag.REQUIRED: [Question.NEED],
    Flag.OPTIONAL: [Question.SETTER, Question.NEED],
    Flag.OPTIONAL_COMPUTED: [Question.SETTER, Question.NEED, Question.FILL],
}


def attributes_of(
    holder: Field, resource_names: Mapping[Lifecycle, str], draft: ResourceDraft
) -> tuple[Attribute, ...]:
    is_resource_root = holder.parent is None and bool(holder.subject.lifecycle.create)
    in_pulumi = pulumi_names(holder.members, is_resource_root)
    found: list[Attribute] = []
    for field in holder.members:
        if _is_plain_output(field):
            found.append(_plain_output(field, in_pulumi[field], draft))
            continue
        attribute = _attribute(field, in_pulumi[field], resource_names, draft)
        attribute = with_override(with_declaration(attribute, field), field)
        attribute, *of_upload = with_upload(field, attribute)
        found += [*with_write_only(field, attribute), *of_upload]
    return tuple(sorted(found, key=attrgetter("name")))


def _is_plain_output(field: Field) -> bool:
    """Whether its attribute follows from its declarations and answers, wherever it is."""
    if field.is_settable or field.sent or field.binding or "read" not in field.sides:
        return False
    if field.override or field.shape.objects or field.reference:
        return False
    if field.is_top and field.subject.lifecycle.create:
        return False
    return not field.subject.context.observations or not (field.facts or learnt(field))


def _plain_output(field: Field, pulumi_name: str | None, draft: ResourceDraft) -> Attribute:
    """Most fields are these, and most of those have been seen in another place."""
    known = field.subject.context.plain_outputs
    sides, answers = field.sides.values(), field.answers.values()
    key = (field.key, field.name, pulumi_name, field.shape.type, *sides, *answers)
    return known.get(key) or known.setdefault(key, _attribute(field, pulumi_name, {}, draft))


def _attribute(
    field: Field,
    pulumi_name: str | None,
    resource_names: Mapping[Lifecycle, str],
    draft: ResourceDraft,
) -> Attribute:
    override, shape = field.override, field.shape
    description = override.description if override else None
    is_input = field.is_settable or field.sent
    read = ("read",) if responses.is_read_back(field) else ()
    plain: dict[str, Any] = dict(
        name=field.name,
        wire_name=field.wire_name if field.sides or field.binding else None,
        pulumi_name=pulumi_name,
        pulumi_type=shared_type(field),
        type=shape.type,
        elements=shape.elements,
        block=is_block(field),
        wrapped_in=wrapped_in(field),
        flag=field.flag,
        certainty=_flag_certainty(field),
        replace=field.says(Question.CHANGE, Claim.REPLACES),
        replace_certainty=_certainty(field, Question.CHANGE),
        sensitive=field.says(Question.SECRECY, Claim.SECRET),
        sensitive_certainty=_certainty(field, Question.SECRECY),
        stable=_is_stable(field, draft),
        description=field.description if description is None else description,
        **deprecation_of(field),
        location=field.binding.parameter.location if field.binding and not field.sides else "body",
        wire_parents=field.key[:-1],
        carried_by=(*requests.requests_of(field, draft), *read) if is_input else read,
        returned_once=responses.is_returned_once(field),
        former_names=_former_names(field),
        read_path=responses.read_path(field),
        read_from=shape.read_from,
        reference=resource_names.get(field.reference.lifecycle) if field.reference else None,
    )
    echo, reasons = responses.tolerance_of(field), _reasons(field)
    members = attributes_of(field, resource_names, draft) if field.members else ()
    if is_input:
        inputs = _of_input(field, draft)
        reasons += inputs.pop("reasons")
        return Attribute(**plain, **inputs, echo=echo, reasons=reasons, attributes=members)
    known = field.subject.context.outputs
    key = (*plain.values(), id(echo), *map(id, reasons), *map(id, members))
    return known.get(key) or known.setdefault(
        key, Attribute(**plain, echo=echo, reasons=reasons, attributes=members)
    )


def _of_input(field: Field, draft: ResourceDraft) -> dict[str, Any]:
    """What concerns only the fields that a request can carry, which most cannot."""
    checks, element_checks = checks_of(field)
    names = {s: side.name for s, side in field.sides.items() if side.name != field.wire_name}
    placed_otherwise = ("reply", "read") if responses.read_path(field) else ("reply",)
    return {
        "wire_names": {step: name for step, name in names.items() if step not in placed_otherwise},
        "default": _default(field, draft),
        "checks": checks,
        "element_checks": element_checks,
        "variants": variants_of(field),
        "null_when_unset": requests.is_null_when_unset(field),
        "in_every_update": requests.is_in_every_update(field),
        "on_change": requests.on_change(field, draft),
        "may_be_absent": responses.may_be_absent(field),
        **settings_of_input(field, checks, draft),
    }


def _certainty(field: Field, question: Question) -> Certainty:
    answer = field.answers.get(question)
    return answer.evidence[0].strength.certainty if answer else Certainty.INFERRED


def _flag_certainty(field: Field) -> Certainty:
    """That of the weakest answer that the flag rests on."""
    if not field.is_settable:
        return _certainty(field, Question.SETTER)
    return max([_certainty(field, q) for q in _RESTS_ON[field.flag]], key=_SUREST_FIRST.index)


def _is_stable(field: Field, draft: ResourceDraft) -> bool:
    if not field.subject.lifecycle.create or not field.flag.is_computed:
        return False
    if field.override and field.override.changes_on_update is not None:
        return not field.override.changes_on_update
    if responses.observed(field, Fact.MOVES):
        return False
    if field.is_settable:
        return not _may_be_derived(field, draft)
    if field.subject.is_cloud_control and (field.binding or field.path == "arn"):
        return True
    if not field.is_top or not field.shape.type.is_scalar:
        return False
    is_own_id = field.is_identifier and (is_id(field.wire_name) or field.words[-1:] == ("number",))
    is_birth = len(field.words) <= 3 and field.words[:1] in (("created",), ("creation",))
    update = field.subject.lifecycle.update
    is_id_field = field.is_identifier or field.name in ID_WORDS
    if is_id_field and update and SAYS_NEW_ID.search(f"{update.summary} {update.description}"):
        return False
    return is_own_id or is_birth or field.name in CONSTANT_FIELD_WORDS


def _may_be_derived(field: Field, draft: ResourceDraft) -> bool:
    """Whether an update of other attributes may change what the server has filled in."""
    if field.binding or any(f"{own.path}.".startswith(f"{field.path}.") for own in draft.identity):
        return False
    if field.says(Question.CHANGE, Claim.REPLACES) or field.says(Question.SECRECY, Claim.SECRET):
        return False
    return responses.is_read_back(field) and _default(field, draft) is None


def _default(field: Field, draft: ResourceDraft) -> Scalar | None:
    is_wrong = responses.observed(field, Fact.WRONG_DEFAULT)
    is_the_servers = field in draft.filled_in or is_live_counter(field) or is_wrong
    return None if is_the_servers else default_of(field)


def _former_names(field: Field) -> tuple[str, ...]:
    """Those that the config lists, and those that it would have without the config's `name`."""
    if not field.override or not field.subject.lifecycle.create:
        return ()
    names = list(field.override.former_names)
    if field.override.name:
        own = field.binding.name if field.binding and not field.sides else snake(field.wire_name)
        names += [own, f"{field.subject.name}_{own}"] if own in RESERVED else [own]
    return tuple(name for name in dict.fromkeys(names) if name != field.name)


def _reasons(field: Field) -> tuple[Reason, ...]:
    known, reasons = field.subject.context.reasons, []
    for question in _QUESTIONS:
        if answer := field.answers.get(question):
            for evidence in answer.evidence:
                key = evidence, evidence.claim is not answer.claim
                reasons.append(known.get(key) or known.setdefault(key, _reason(question, *key)))
    return tuple(reasons)


def _reason(question: Question, evidence: Evidence, overruled: bool) -> Reason:
    return Reason(
        rule=evidence.rule,
        about=question.about,
        claim=evidence.claim.value,
        strength=evidence.strength.name.lower(),
        message=evidence.message,
        pointer=evidence.at.pointer,
        file=evidence.at.document.relative_name,
        overruled=overruled,
    )
