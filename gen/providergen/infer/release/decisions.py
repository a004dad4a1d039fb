"""Keeps a released decision, unless something firm now says otherwise."""

from providergen.infer.evidence import Claim, Conclusion, Evidence, Question, Strength
from providergen.infer.fields import Field
from providergen.model import Attribute, Flag

# What holds where no rule answers.
_UNANSWERED = {Question.FILL: Claim.SERVER_LEAVES, Question.SECRECY: Claim.PLAIN}
# A spec that stops stating one of these has changed the API, and in a way that breaks nobody.
_RESTRICTIONS = frozenset({Claim.SERVER_SETS, Claim.REQUIRED, Claim.REPLACES, Claim.SERVER_FILLS})
_WORDING = {
    Claim.USER_SETS: "users set it",
    Claim.SERVER_SETS: "the server sets it",
    Claim.OPTIONAL: "a configuration may omit it",
    Claim.REQUIRED: "it is required",
    Claim.SERVER_LEAVES: "it stays null when unset",
    Claim.SERVER_FILLS: "the server fills it in",
    Claim.UPDATES: "a change does not replace the resource",
    Claim.REPLACES: "a change replaces the resource",
    Claim.SECRET: "it is sensitive",
    Claim.PLAIN: "it is not sensitive",
}


def _released_claim(question: Question, was: Attribute | None) -> Claim | None:
    if was is None:
        # No configuration that was written for the release sets a new attribute.
        return Claim.OPTIONAL if question is Question.NEED else None
    match question:
        case Question.SETTER:
            return Claim.USER_SETS if was.flag.is_settable else Claim.SERVER_SETS
        case Question.NEED:
            return Claim.REQUIRED if was.flag is Flag.REQUIRED else Claim.OPTIONAL
        case Question.FILL if was.flag is not Flag.REQUIRED:
            return Claim.SERVER_FILLS if was.flag.is_computed else Claim.SERVER_LEAVES
        case Question.CHANGE if was.flag.is_settable:
            return Claim.REPLACES if was.replace else Claim.UPDATES
        case Question.SECRECY:
            return Claim.SECRET if was.sensitive else Claim.PLAIN
    return None


def _basis(claim: Claim, was: Attribute | None) -> str:
    """The strength of the evidence that the release had."""
    if was is None:
        return "hint"
    return next((r.strength for r in was.reasons if r.claim == claim and not r.overruled), "")


def keep_released(question: Question, field: Field, today: Conclusion | None) -> Conclusion | None:
    """The config, traffic, the spec's keywords and what its operations declare all prevail."""
    subject, was = field.subject, field.released
    release = subject.context.release
    if release is None or (today and today.strength > Strength.RELEASE):
        return today
    if (subject.name, subject.lifecycle, field.path, question) not in release.disputed:
        return today
    claim = _released_claim(question, was)
    if claim is None or claim is (today.claim if today else _UNANSWERED.get(question)):
        return today
    basis = _basis(claim, was)
    if basis == "stated" and claim in _RESTRICTIONS:
        return today
    # A guess is no surer for having been released.
    strength = Strength.HINT if basis in ("hint", "fallback") else Strength.RELEASE
    message = f"In the last release {_WORDING[claim]}, and nothing firm says otherwise."
    on_change = was.on_change if was and question is Question.CHANGE else None
    evidence = Evidence(claim, strength, release.at, message, "released", on_change)
    return today.overruled_by(evidence) if today else Conclusion((evidence,))
