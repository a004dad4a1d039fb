"""Wording in descriptions"""

import re
from collections.abc import Callable
from functools import lru_cache

from providergen.infer.evidence import Claim, Evidence, Question, Strength
from providergen.infer.fields import Field
from providergen.infer.rulebook import rule

Phrase = Callable[[str], str]


def _phrase(pattern: str) -> Phrase:
    """Quotes the words of a description that match, if any do."""
    search = re.compile(pattern, re.IGNORECASE).search

    @lru_cache(maxsize=4096)
    def find(description: str) -> str:
        found = search(description)
        return " ".join(found[0].split()).strip(" .,:;()[]*_`")[:60] if found else ""

    return find


_READ_ONLY = _phrase(
    r"^\W*(read[- ]?only|output[- ]only)\W*([.:\])]|$)|\((read[- ]?only|output[- ]only)\)"
    r"|\b(this|the) (field|value|property|attribute) is read[- ]?only\b|[.;] read[- ]?only\.?$"
    r"|\bcannot be set\b(?! (to|if|when|with|unless|for|together|at|on|in)\b)"
)
_ASSIGNED = _phrase(
    r"\b(system|server|auto|automatically)[- ](assigned|generated|managed|set)\b"
    r"|\b(assigned|generated|set|calculated|computed) (automatically|by the (server|system))\b"
)
_WHEN_OMITTED = _phrase(
    r"\bdefaults? (to|is|value is)\b|\bdefault: |\bby default\b"
    r"|\b(if|when) (it is |this is |left )?(not (specified|provided|set|given|supplied)"
    r"|omitted|excluded|unset|unspecified)\b[^.]*\b(assigned|generated|default|used|chosen|selected)"
)
_IMMUTABLE = _phrase(
    r"\b(cannot|can ?not|can't|may not) be (changed|modified|updated|edited)\b"
    r"(?! (if|when|while|unless)\b)"
    r"|(^|[.(\[] ?|\bis )immutable\b|\bonly be set (at|on|during|upon) (\w+ )?creat"
)
_CONDITIONAL = _phrase(
    r"\b(required|mandatory) (only )?(when|if|for|unless)\b|(^|[.(\[] ?)optional\b|\ban optional\b"
)
_REQUIRED = _phrase(
    r"(^|[.(\[] ?)(required|mandatory)([.:)\]]|$)"
    r"|\b(field|value|attribute|this) is (required|mandatory)(\.|$)"
)


def _quoted(field: Field, find: Phrase, claim: Claim, strength: Strength) -> Evidence | None:
    for side in field.sides.values():
        if side.schema.description and (phrase := find(side.schema.description)):
            at = side.schema.place_of("description")
            return Evidence(claim, strength, at, f'Its description says "{phrase}".')
    return None


@rule(Question.SETTER)
def says_read_only(field: Field) -> Evidence | None:
    """The description calls the field "read-only" or "output only"."""
    if not field.is_dual_role:
        return None
    return _quoted(field, _READ_ONLY, Claim.SERVER_SETS, Strength.WORDING)


@rule(Question.FILL)
def says_assigned(field: Field) -> Evidence | None:
    """In a shared schema, the description says "system-generated" or "set by the server". The
    words may be about something else, so the field stays settable."""
    if not field.is_dual_role:
        return None
    return _quoted(field, _ASSIGNED, Claim.SERVER_FILLS, Strength.HINT)


@rule(Question.NEED)
def says_conditional(field: Field) -> Evidence | None:
    """The description says "optional" or "required when", or names a default."""
    said = (
        _quoted(field, p, Claim.OPTIONAL, Strength.WORDING) for p in (_CONDITIONAL, _WHEN_OMITTED)
    )
    return next(filter(None, said), None)


@rule(Question.NEED)
def says_required(field: Field) -> Evidence | None:
    """The description says "Required." with no condition."""
    return _quoted(field, _REQUIRED, Claim.REQUIRED, Strength.WORDING)


@rule(Question.FILL)
def says_default(field: Field) -> Evidence | None:
    """The description of a returned scalar says "defaults to", or what happens "if omitted"."""
    if not field.returned or not field.shape.type.is_scalar:
        return None
    return _quoted(field, _WHEN_OMITTED, Claim.SERVER_FILLS, Strength.WORDING)


@rule(Question.CHANGE)
def says_immutable(field: Field) -> Evidence | None:
    """The description says "cannot be changed" or "immutable". In a nested schema that the creates
    of several resources share, the words may hold for only one of them, and do not count."""
    said = _quoted(field, _IMMUTABLE, Claim.REPLACES, Strength.WORDING)
    if said and not field.is_top and field.sent:
        return None if field.subject.survey.is_shared(field.sent.declared_in) else said
    return said
