"""Whether a change is providergen deciding otherwise, where the spec states what it did before."""

from providergen.diff.change import Change
from providergen.diff.kinds import CLAIM_OF_RULE
from providergen.diff.sides import Side
from providergen.infer.evidence import Claim, Strength
from providergen.infer.fields import Field
from providergen.model import Attribute, Flag, Type
from providergen.spec import Kind

_FIRM = frozenset(s.name.lower() for s in Strength if s >= Strength.STRUCTURE)
_SETTER = Claim.USER_SETS, Claim.SERVER_SETS
_NEED = Claim.OPTIONAL, Claim.REQUIRED
_FILL = Claim.SERVER_LEAVES, Claim.SERVER_FILLS
_CLAIMS = {"replace": (Claim.UPDATES, Claim.REPLACES), "sensitive": (Claim.SECRET, Claim.PLAIN)}

_RESTRICTIONS = Claim.REQUIRED, Claim.SERVER_SETS, Claim.REPLACES
# No spec says what a resource is called.
_OF_NAMES = ("resource-renamed", "name-taken")


def is_our_guess(change: Change, inputs: tuple[str, ...], sides: tuple[Side, Side]) -> bool:
    """`inputs` are those that may have caused it."""
    if not {"spec", "generator"} & set(inputs):
        return False
    if inputs == ("generator",) or change.difference.rule in _OF_NAMES:
        return True
    if change.difference.rule == "type-changed":
        return _is_collapsed_otherwise(sides[0].field(change.old_site), sides[1].field(change.site))
    old, new, about = change.old, change.new, change.difference.about
    if not about or not isinstance(new, Attribute):
        return False
    claims = _CLAIMS.get(about) or _flag_claims(
        old.flag if isinstance(old, Attribute) else None, new.flag
    )
    before = _firm_evidence(old, claims) if isinstance(old, Attribute) else set()
    after = _firm_evidence(new, claims)
    # A statement that is withdrawn can allow more, but only a guess makes it allow less.
    claim = CLAIM_OF_RULE.get(change.difference.rule)
    is_unfounded = claim in _RESTRICTIONS and all(firm != claim for firm, _ in after)
    return before == after or is_unfounded


def _firm_evidence(attribute: Attribute, claims: tuple[Claim, ...]) -> set[tuple[str, str]]:
    firm = [reason for reason in attribute.reasons if reason.strength in _FIRM]
    return {(reason.claim, reason.strength) for reason in firm if reason.claim in claims}


def _is_collapsed_otherwise(old: Field | None, new: Field | None) -> bool:
    """Whether an object of the spec is spelt out on one side, and a JSON string on the other."""
    if old is None or new is None or Type.JSON not in (old.shape.type, new.shape.type):
        return False
    schemas = old.shape.schema, new.shape.schema
    items = (s.element if s.element and s.kind is not Kind.OBJECT else s for s in schemas)
    return schemas[0].kind is schemas[1].kind and all(s.kind is Kind.OBJECT for s in items)


def _flag_claims(old: Flag | None, new: Flag) -> tuple[Claim, ...]:
    """Those of the first question that now has another answer."""
    if old and old.is_settable != new.is_settable:
        return _SETTER
    return _NEED if Flag.REQUIRED in (old, new) else _FILL
