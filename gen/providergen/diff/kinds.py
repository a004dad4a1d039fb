"""Every kind of change, and how much it matters. Within a level, reports follow this order."""

from enum import StrEnum

from providergen.infer.evidence import Claim


class Level(StrEnum):
    BREAKING = "breaking"
    PULUMI = "breaking-pulumi"
    """Terraform configurations keep working, and programs that use a Pulumi SDK may not."""
    CAUTION = "caution"
    """Configurations still plan, and an apply or what reads its results may go wrong."""
    GUESS = "guess"
    SAFE = "safe"
    OTHER = "other"
    """Nothing changes in what users write, but the provider behaves differently."""
    WORDING = "wording"

    @property
    def breaks(self) -> bool:
        return self in (Level.BREAKING, Level.PULUMI)


_BY_LEVEL = {
    Level.BREAKING: """
        provider-renamed name-taken resource-removed resource-renamed operation-removed
        identity-changed identity-unreadable list-changed
        attribute-removed attribute-renamed type-changed syntax-changed
        required-attribute-added now-required
        now-computed computed-dropped now-replaces now-fixed default-changed enum-narrowed
        range-narrowed pattern-changed variants-narrowed constraint-added sensitivity-changed
        auth-removed environment-changed schema-version-lowered
    """,
    Level.PULUMI: "pulumi-renamed pulumi-type-changed pulumi-output-optional",
    Level.CAUTION: "stops-waiting server-changed output-narrowed pattern-rewritten",
    Level.GUESS: "new-guess",
    Level.SAFE: """
        operation-added resource-added attribute-added auth-added now-settable now-optional
        computed-added no-longer-replaces enum-widened range-widened pattern-removed
        pattern-widened variants-widened constraint-removed deprecation-changed
        identity-added list-added
    """,
    Level.OTHER: "other-change",
    Level.WORDING: "description-changed evidence-changed",
}
LEVELS = {rule: level for level, rules in _BY_LEVEL.items() for rule in rules.split()}

# The kind of change in which each claim comes to prevail.
RULE_OF_CLAIM: dict[str, str] = {
    Claim.REQUIRED: "now-required",
    Claim.OPTIONAL: "now-optional",
    Claim.SERVER_SETS: "now-computed",
    Claim.USER_SETS: "now-settable",
    Claim.SERVER_FILLS: "computed-added",
    Claim.SERVER_LEAVES: "computed-dropped",
    Claim.REPLACES: "now-replaces",
    Claim.UPDATES: "no-longer-replaces",
}
CLAIM_OF_RULE = {rule: claim for claim, rule in RULE_OF_CLAIM.items()}
