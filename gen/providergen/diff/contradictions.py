"""Changes to the spec that do not reach the provider, because older observations outrank them."""

from collections.abc import Hashable, Iterator
from dataclasses import replace

from providergen.diff.causes import Causes
from providergen.diff.change import Change, Difference, attributes_by_site
from providergen.diff.effects import Effect, effects
from providergen.diff.kinds import CLAIM_OF_RULE, LEVELS, RULE_OF_CLAIM, Level
from providergen.diff.models import changes
from providergen.diff.sides import Side, unobserved
from providergen.model import Attribute, Model, Reason
from providergen.model.attribute import SETTING
from providergen.report.sentence import say

_REMARK = say(
    "The observations say otherwise, so the provider does not follow the spec here. "
    "Probe again, and accept this if the API has not changed."
)


def contradictions(old: Side, new: Side, reported: list[Change]) -> list[Effect]:
    if old.model.spec_digest == new.model.spec_digest:
        return []
    known = set(map(_key, reported))
    bare_old, bare_new = unobserved(old), unobserved(new)
    if bare_old and bare_new:
        outranked = set(map(_key, changes(new.model, bare_new.model)))
        of_the_spec = filter(_is_sure, changes(bare_old.model, bare_new.model))
        found = [change for change in of_the_spec if _key(change) in outranked]
        causes = Causes(bare_old, bare_new)
    else:
        found, causes = list(_newly_overruled(old.model, new.model)), Causes(old, new)
    return effects([_with_remark(change) for change in found if _key(change) not in known], causes)


def _key(change: Change) -> Hashable:
    """What has changed, whatever its values."""
    difference = change.difference
    if LEVELS[difference.rule] in (Level.GUESS, Level.WORDING):
        return change.site, difference.rule
    if difference.rule == "other-change":
        return change.site, difference.message.template
    return change.site, difference.about or difference.rule


def _is_sure(change: Change) -> bool:
    """To settle a guess is what observations are for."""
    if LEVELS[change.difference.rule] in (Level.GUESS, Level.WORDING):
        return False
    if not isinstance(change.new, Attribute) or change.difference.about not in change.new.guesses:
        return True
    claim = CLAIM_OF_RULE.get(change.difference.rule)
    return any(reason.claim == claim for reason in _of_the_spec(change.new))


def _with_remark(change: Change) -> Change:
    """The provider stays as it was, so there is nothing to keep or to upgrade."""
    difference = replace(
        change.difference, remark=_REMARK, keep={}, needs_upgrade=False, is_outranked=True
    )
    return replace(change, difference=difference)


def _newly_overruled(old: Model, new: Model) -> Iterator[Change]:
    """For a stored model whose spec is not at hand. Its reasons still have what the spec said."""
    before = attributes_by_site(old, "resources")
    for site, attribute in attributes_by_site(new, "resources").items():
        if site not in before:
            continue
        said = {reason.claim for reason in _of_the_spec(before[site])}
        seen = {r.about for r in attribute.reasons if r.file == "observations" and not r.overruled}
        for reason in _of_the_spec(attribute):
            if reason.overruled and reason.about in seen and reason.claim not in said:
                seen.discard(reason.about)
                if reason.claim == "server_sets":
                    seen.discard("replace")
                message = say("The spec now says: {}", reason.message)
                difference = Difference(RULE_OF_CLAIM[reason.claim], message, about=reason.about)
                yield Change(site, difference, before[site], attribute)


def _of_the_spec(attribute: Attribute) -> list[Reason]:
    """What the spec states or its structure shows about its flags, as against a hint."""
    firm = [r for r in attribute.reasons if r.strength in ("stated", "structure")]
    return [reason for reason in firm if reason.claim != SETTING]
