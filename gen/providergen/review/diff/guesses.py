"""Whether a change is providergen deciding otherwise, where the spec states what it did before."""

from providergen.infer.evidence import Claim, Strength
from providergen.model import Attribute, Flag
from providergen.review.diff.change import Change

_FIRM = frozenset(s.name.lower() for s in Strength if s >= Strength.STRUCTURE)
_SETTER = Claim.USER_SETS, Claim.SERVER_SETS
_NEED = Claim.OPTIONAL, Claim.REQUIRED
_FILL = Claim.SERVER_LEAVES, Claim.SERVER_FILLS
_CLAIMS = {"replace": (Claim.UPDATES, Claim.REPLACES), "sensitive": (Claim.SECRET, Claim.PLAIN)}
_RESTRICTIONS = {
    "now-required": Claim.REQUIRED,
    "now-computed": Claim.SERVER_SETS,
    "now-replaces": Claim.REPLACES,
}
# No spec says what a resource is called.
_OF_NAMES = ("resource-renamed", "name-taken")


def is_our_guess(change: Change, inputs: tuple[str, ...]) -> bool:
    """`inputs` are those that may have caused it."""
    if not {"spec", "generator"} & set(inputs):
        return False
    if inputs == ("generator",) or change.difference.rule in _OF_NAMES:
        return True
    old, new, about = change.old, change.new, change.difference.about
    if not about or not isinstance(new, Attribute):
        return False
    claims = _CLAIMS.get(about) or _flag_claims(
        old.flag if isinstance(old, Attribute) else None, new.flag
    )
    before, after = (
        {(r.claim, r.strength) for r in reasons if r.claim in claims and r.strength in _FIRM}
        for reasons in (old.reasons if isinstance(old, Attribute) else (), new.reasons)
    )
    # A statement that is withdrawn can allow more, but only a guess makes it allow less.
    restriction = _RESTRICTIONS.get(change.difference.rule)
    return before == after or bool(restriction and all(claim != restriction for claim, _ in after))


def _flag_claims(old: Flag | None, new: Flag) -> tuple[Claim, ...]:
    """Those of the first question that now has another answer."""
    if old and old.is_settable != new.is_settable:
        return _SETTER
    return _NEED if Flag.REQUIRED in (old, new) else _FILL
