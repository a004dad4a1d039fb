"""Wording in descriptions"""

import re
from functools import lru_cache

from providergen.infer.evidence import Claim, Evidence, Question, Strength
from providergen.infer.fields import Field
from providergen.infer.rulebook import rule
from providergen.naming import fold
from providergen.vocabulary.descriptions import (
    SAYS_ASSIGNED,
    SAYS_CONDITIONAL,
    SAYS_FILLED_IN,
    SAYS_IMMUTABLE,
    SAYS_READ_ONLY,
    SAYS_REQUIRED,
)


@lru_cache(maxsize=16384)
def _matching_words(pattern: re.Pattern[str], description: str) -> str:
    found = pattern.search(description)
    return " ".join(found[0].split()).strip(" .,:;()[]*_`")[:60] if found else ""


@lru_cache(maxsize=16384)
def _without_own_name(description: str, name: str) -> str:
    """A doc comment starts with the field's name, so "Immutable, if true, ..." says nothing."""
    first, _, rest = description.partition(" ")
    return rest if fold(first) == fold(name) else description


def _quoted(
    field: Field, pattern: re.Pattern[str], claim: Claim, strength: Strength
) -> Evidence | None:
    for side in field.sides.values():
        description = side.schema.description
        phrase = description and _matching_words(pattern, _without_own_name(description, side.name))
        if phrase:
            at = side.schema.place_of("description")
            return Evidence(claim, strength, at, f'Its description says "{phrase}".')
    return None


@rule(Question.SETTER)
def says_read_only(field: Field) -> Evidence | None:
    """The description calls the field "read-only" or "output only"."""
    if not field.is_dual_role:
        return None
    return _quoted(field, SAYS_READ_ONLY, Claim.SERVER_SETS, Strength.WORDING)


@rule(Question.FILL)
def says_assigned(field: Field) -> Evidence | None:
    """In a shared schema, the description says "system-generated" or "set by the server". The
    words may be about something else, so the field stays settable."""
    if not field.is_dual_role:
        return None
    return _quoted(field, SAYS_ASSIGNED, Claim.SERVER_FILLS, Strength.HINT)


@rule(Question.NEED)
def says_conditional(field: Field) -> Evidence | None:
    """The description says "optional" or "required when", or names a default."""
    said = (
        _quoted(field, p, Claim.OPTIONAL, Strength.WORDING)
        for p in (SAYS_CONDITIONAL, SAYS_FILLED_IN)
    )
    return next(filter(None, said), None)


@rule(Question.NEED)
def says_required(field: Field) -> Evidence | None:
    """The description says "Required." with no condition."""
    return _quoted(field, SAYS_REQUIRED, Claim.REQUIRED, Strength.WORDING)


@rule(Question.FILL)
def says_default(field: Field) -> Evidence | None:
    """The description of a returned scalar says "defaults to", or what happens "if omitted"."""
    if not field.returned or not field.shape.type.is_scalar:
        return None
    return _quoted(field, SAYS_FILLED_IN, Claim.SERVER_FILLS, Strength.WORDING)


@rule(Question.CHANGE)
def says_immutable(field: Field) -> Evidence | None:
    """The description says "cannot be changed" or "immutable". That does not count in a nested
    schema that several resources share."""
    said = _quoted(field, SAYS_IMMUTABLE, Claim.REPLACES, Strength.WORDING)
    if said and not field.is_top and field.sent:
        return None if field.subject.context.is_shared(field.sent.declared_in) else said
    return said
