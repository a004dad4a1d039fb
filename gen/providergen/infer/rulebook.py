"""The registered rules, and how what they say about a field is weighed."""

from collections.abc import Callable

from providergen.infer.evidence import Claim, Conclusion, Evidence, Question
from providergen.infer.fields import Field

# Being wrong this way costs the user least, so these win a tie.
_CHEAP = frozenset(
    {Claim.USER_SETS, Claim.OPTIONAL, Claim.SERVER_LEAVES, Claim.UPDATES, Claim.SECRET}
)


InferenceRule = Callable[[Field], Evidence | None]
RULES: dict[Question, list[InferenceRule]] = {question: [] for question in Question}


def rule(question: Question) -> Callable[[InferenceRule], InferenceRule]:
    """Registers a rule. Its name and docstring are its entry in docs/rules.md."""

    def register(function: InferenceRule) -> InferenceRule:
        RULES[question].append(function)
        return function

    return register


def ask(question: Question, field: Field) -> Conclusion | None:
    """The strongest evidence decides. A fallback is heard only if nothing else speaks."""
    said = []
    for inference_rule in RULES[question]:
        evidence = inference_rule(field)
        if evidence:
            said.append(evidence._replace(rule=inference_rule.__name__))
    if len(said) < 2:
        return Conclusion((said[0],)) if said else None
    said = [evidence for evidence in said if evidence.strength] or said
    said.sort(
        key=lambda evidence: (-evidence.strength, evidence.claim not in _CHEAP, evidence.rule)
    )
    return Conclusion(tuple(said))
