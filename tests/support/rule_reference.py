"""docs/rules.md, from the rules themselves."""

import inspect

import providergen.infer.rules  # noqa: F401  Importing registers the rules.
from providergen.infer.rulebook import RULES

_OPENING = """\
# Look up an inference rule

`providergen explain SPEC RESOURCE.ATTRIBUTE` names the rule behind each reason. Each rule answers
one question below, and [the strongest evidence](flags.md#evidence) decides. A *shared schema* is
one that both requests and responses use.

<!-- `nox -s golden` writes this page. -->
"""


def rule_reference():
    text = _OPENING
    for question, rules in RULES.items():
        text += f"\n## {question}\n\n| Rule | Evidence |\n| --- | --- |\n"
        for rule in sorted(rules, key=lambda rule: rule.__name__):
            text += f"| `{rule.__name__}` | {' '.join(inspect.getdoc(rule).split())} |\n"
    return text
