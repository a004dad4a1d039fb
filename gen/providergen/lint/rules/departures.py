"""Where the server was seen to do something other than the spec says."""

from collections.abc import Iterator
from typing import Any

from providergen.document import Place, dig
from providergen.document.labels import label
from providergen.findings import Severity
from providergen.infer.fields import Field
from providergen.infer.wire.creating import says_it_overwrites
from providergen.infer.wire.learnt import learnt, observed_setting
from providergen.infer.wire.responses import observed
from providergen.lint import statements
from providergen.lint.inspection import Inspection, created, grouped, with_members
from providergen.lint.proof import proof_of
from providergen.lint.rule import Correction, Cost, Problem, rule
from providergen.observations.records import Fact
from providergen.report.quoting import quoted, series
from providergen.spec import Mark, SpecOperation
from providergen.spec.wire import is_declared


def _seen(spec: Inspection, fact: Fact) -> list[Field]:
    return [field for field in spec.fields if field.sent and observed(field, fact)]


def _setting(spec: Inspection, key: str) -> Iterator[tuple[Field, Any]]:
    """Each resource that was seen to need it."""
    for root in spec.roots:
        if value := observed_setting(spec.context, root.subject.lifecycle, key):
            yield root, value


def _saying(at: Place, sentence: str) -> list[Correction]:
    """For what OpenAPI has no keyword for."""
    text = str(dig(at.value, ["description"]) or "")
    description = {"description": f"{text}\n\n{sentence}".lstrip()}
    return [] if sentence in text else [Correction(at, sentence, description)]


@rule(
    Severity.WARNING,
    Cost.WRONG_RESULT,
    "Requests require what the API can do without",
    "SDKs and providers refuse a call that the server would take.",
)
def needless_required(spec: Inspection) -> Iterator[Problem]:
    """A create succeeded without a field that the spec requires and that users can set. This needs
    `observations` in the config."""
    fields = [f for f in _seen(spec, Fact.OMITTED) if f.is_settable and f.create]
    fields = [field for field in fields if created(field).required and not field.is_dual_role]
    for at, alike in grouped(fields, lambda field: created(field).at).items():
        member = created(alike[0])
        assert member.required
        listed, name = _list_at(member.required), label(at)
        reason = "A create succeeded without it."
        yield Problem(
            member.required,
            name,
            f"{quoted(name)} is required, yet a create succeeded without it.",
            "Take it out of the `required` list.",
            with_members(alike),
            corrections=[Correction(listed, reason, without=member.name)] if listed else (),
            proof=proof_of(alike, Fact.OMITTED),
        )


def _list_at(required: Place) -> Place | None:
    above = Place(required.document, required.pointer.rpartition("/")[0])
    return next((at for at in (required, above) if isinstance(at.value, list)), None)


@rule(
    Severity.ERROR,
    Cost.WRONG_RESULT,
    "Defaults are not the server's",
    "A provider sends the default whenever the field is unset, which changes the object or is "
    "refused.",
)
def wrong_default(spec: Inspection) -> Iterator[Problem]:
    """A create that left the field out got another value than its `default`, or a create that sent
    the default was refused. This needs `observations` in the config, which hold no values."""
    fields = [
        f for f in _seen(spec, Fact.WRONG_DEFAULT) if f.create and f.create.schema.has_default
    ]
    for at, alike in grouped(fields, lambda f: created(f).schema.place_of("default")).items():
        name = label(created(alike[0]).at)
        yield Problem(
            at,
            name,
            f"The default of {quoted(name)} is not what the server does without it.",
            "State the server's own default, or remove the keyword.",
            alike,
            corrections=[Correction(at, "The server does not use this default.")],
            proof=proof_of(alike, Fact.WRONG_DEFAULT),
        )


@rule(
    Severity.WARNING,
    Cost.WRONG_RESULT,
    "Responses declare fields that they never have",
    "A provider takes the missing value for a change made elsewhere, in every plan.",
)
def never_returned(spec: Inspection) -> Iterator[Problem]:
    """A create took a value, and no read showed it in its place, although the read's schema has it.
    This needs `observations` in the config."""
    fields = [f for f in spec.fields if f.sent and f.is_read_back and not f.is_in_collection]
    # A server may drop a made-up name from a list, and return a real one.
    fields = [field for field in fields if field.shape.type.is_scalar and "read" in field.sides]
    for field in fields:
        member, place = field.sides["read"], learnt(field).get("read_path")
        name = label(member.at)
        if place and tuple(place) != member.key:
            sentence = f"Responses have its value in `{'.'.join(place)}`."
            if corrections := _saying(member.schema.definition.at, sentence):
                message = f"{quoted(name)} comes back in {quoted('.'.join(place))}."
                fix, proof = "Return it here, or say where.", proof_of([field], "read_path")
                yield Problem(
                    member.at, name, message, fix, [field], corrections=corrections, proof=proof
                )
        elif observed(field, Fact.NEVER_RETURNED):
            # `writeOnly` is left out of the overlay if it would take a data source's attribute.
            corrections = _saying(member.schema.definition.at, "Responses do not have it.")
            if not corrections:
                continue
            reason = "A create took it, and no read showed it."
            yield Problem(
                member.at,
                name,
                f"{quoted(name)} was sent, and no read showed it.",
                "Add `writeOnly: true`, or return it.",
                [field],
                statements=[statements.write_only(spec, member, reason)],
                corrections=corrections,
                proof=proof_of([field], Fact.NEVER_RETURNED),
            )


@rule(
    Severity.WARNING,
    Cost.WRONG_RESULT,
    "Updates take fields that they cannot change",
    "A plan shows an update in place, and the change fails or is lost.",
)
def ignored_by_update(spec: Inspection) -> Iterator[Problem]:
    """A create set the field, and an update left it unchanged or was told that it cannot change.
    This needs `observations` in the config."""
    for fact in (Fact.UPDATE_IGNORED, Fact.UPDATE_REFUSED):
        fields = [f for f in _seen(spec, fact) if f.update and not f.marked(Mark.CREATE_ONLY)]
        for member, alike in grouped(fields, lambda field: field.update).items():
            assert member
            name, outcome = label(member.at), fact.removeprefix("update_")
            yield Problem(
                member.at,
                name,
                f"{series(f.subject.lifecycle.update for f in alike)} {outcome} a change to "
                f"{quoted(name)}.",
                "Take it out of the update's schema, or add `x-create-only: true`.",
                with_members(alike),
                statements=[statements.create_only(alike, member)],
                proof=proof_of(alike, fact),
            )


@rule(
    Severity.ERROR,
    Cost.DAMAGE,
    "Responses have an envelope that the spec leaves out",
    "SDKs and providers find none of the object's fields.",
)
def undeclared_envelope(spec: Inspection) -> Iterator[Problem]:
    """A read had the object under a key that its schema lacks. This needs `observations` in the
    config."""
    for root, envelope in _setting(spec, "response_envelope"):
        read = root.subject.lifecycle.read
        if not read or (read.response and is_declared(read.response.schema, tuple(envelope))):
            continue
        keys = quoted(".".join(envelope))
        corrections = _saying(read.at, f"The response has the object inside {keys}.")
        if not corrections:
            continue
        yield Problem(
            read.response.schema.definition.at if read.response else read.at,
            str(read),
            f"{quoted(read)} returns the object inside {keys}.",
            f"Describe the response as an object that has {keys}.",
            with_members(root.members),
            corrections=_wrapping(read, envelope) or corrections,
            proof=proof_of([root], "response_envelope"),
        )


def _wrapping(read: SpecOperation, envelope: list[str]) -> list[Correction]:
    """Empty if the response has no schema to put inside."""
    site = read.response.schema.definition if read.response else None
    holder, _, last = site.at.pointer.rpartition("/") if site else ("", "", "")
    if site is None or last != "schema" or site.synthetic:
        return []
    schema, reason = site.data, "The server wraps the object."
    for key in reversed(envelope):
        schema = {"type": "object", "properties": {key: schema}}
    above = Place(site.at.document, holder)
    return [Correction(site.at, reason), Correction(above, reason, {"schema": schema})]


@rule(
    Severity.WARNING,
    Cost.DAMAGE,
    "Reads of a deleted object give a status that the spec does not explain",
    "After a deletion elsewhere every plan fails, since a provider cannot tell it from an error.",
)
def undeclared_gone(spec: Inspection) -> Iterator[Problem]:
    """A read after a delete got neither 404 nor 410. This needs `observations` in the config."""
    for root, answers in _setting(spec, "gone"):
        read = root.subject.lifecycle.read
        for status in (str(status) for answer in answers for status in answer.status or ()):
            sentence = "The object was not found."
            if not read or "not found" in read.statuses.get(status, "").lower():
                continue
            described = f"{read.statuses.get(status, '')} {sentence}".lstrip()
            answer = {"responses": {status: {"description": described}}}
            yield Problem(
                read.at,
                str(read),
                f"{quoted(read)} answers {status} for an object that has been deleted.",
                f"Answer 404, or describe {status} as the answer for an object that was not found.",
                [root],
                corrections=[Correction(read.at, "A read after a delete got this.", answer)],
                proof=proof_of([root], "gone"),
            )


@rule(
    Severity.WARNING,
    Cost.DAMAGE,
    "Writes erase data, and the spec does not say so",
    "A call that looks harmless overwrites an object, or blanks fields that it does not mention.",
)
def undeclared_overwrite(spec: Inspection) -> Iterator[Problem]:
    """A second create under one name changed the first object, or an update other than a PUT lost
    what it left out. This needs `observations` in the config."""
    for root, _ in _setting(spec, "create_overwrites"):
        create, lifecycle = root.subject.lifecycle.first, root.subject.lifecycle
        is_plain = create.method == "POST" and create is not lifecycle.update
        if is_plain and not says_it_overwrites(create):
            sentence = "If the object exists already, this overwrites or returns it."
            yield _unsaid(root, create, sentence, "create_overwrites")
    for root, _ in _setting(spec, "whole_body"):
        update = root.subject.lifecycle.update
        sentence = "It needs the whole object: a field that is left out is lost, or refused."
        if update and update.method != "PUT" and _saying(update.at, sentence):
            yield _unsaid(root, update, sentence, "whole_body")


def _unsaid(root: Field, operation: SpecOperation, sentence: str, setting: str) -> Problem:
    return Problem(
        operation.at,
        str(operation),
        f"{quoted(operation)} does not say this: {sentence}",
        "Change that, or say it in the operation's description.",
        [root],
        corrections=_saying(operation.at, sentence),
        proof=proof_of([root], setting),
    )
