"""Puts the questions to the rules, each only where its answer would matter."""

import providergen.infer.rules  # noqa: F401 (importing them registers them)
from providergen.infer.evidence import Claim, Conclusion, Evidence, Question, Strength
from providergen.infer.fields import Field
from providergen.infer.release.decisions import keep_released
from providergen.infer.rulebook import ask
from providergen.infer.rules.names import is_server_owned
from providergen.spec import Mark


def decide_setter(field: Field) -> None:
    parent = field.parent
    if parent is None or parent.is_settable:
        _ask(Question.SETTER, field)
        _report_required_output(field)
        return
    above = parent.answers[Question.SETTER].evidence[0]
    flag = field.override.stated_flag if field.override else None
    if flag and flag.is_settable:
        message = (
            f"{field.path} cannot be {flag} while {parent.path} is computed. Override that too."
        )
        raise field.config_error(message)
    strength = above.strength if field.sent else max(above.strength, Strength.STRUCTURE)
    message = "It is part of something that the server sets."
    inherited = Evidence(Claim.SERVER_SETS, strength, field.at, message, "in_computed_object")
    field.settle(Question.SETTER, Conclusion((inherited,)))


def _report_required_output(field: Field) -> None:
    """In a schema that responses use too, `required` with `readOnly` means "always returned"."""
    create = field.create
    if not create or not create.required or field.is_settable or is_server_owned(field):
        return
    is_configured = field.answers[Question.SETTER].strength is Strength.CONFIG
    if is_configured or field.subject.context.serves_responses(create):
        return
    if at := create.marked(Mark.READ_ONLY):
        message = (
            "the create requires it, yet marks it read-only, so it is computed and never sent. "
            "If a create needs it, override it with `flag: required`."
        )
        field.warn("required-read-only", message, at)


def decide_rest(field: Field) -> None:
    """Runs once the setter of every sibling is known."""
    _ask(Question.SECRECY, field)
    if not field.is_settable:
        return
    _ask(Question.NEED, field)
    if field.subject.lifecycle.create:
        _ask(Question.CHANGE, field)
    if not field.says(Question.NEED, Claim.REQUIRED):
        _ask(Question.FILL, field)


def _ask(question: Question, field: Field) -> None:
    if answer := keep_released(question, field, ask(question, field)):
        field.settle(question, answer)
