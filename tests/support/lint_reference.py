"""docs/lint-rules.md, from the rules themselves."""

from providergen.lint import RULES

_OPENING = """\
# Look up a lint rule

`providergen lint SPEC` names the rule of each finding. The config can
[change a rule's severity](lint.md#failing-a-build) or switch it off.

<!-- `nox -s golden` writes this page. -->

| Rule | Severity | Cost | Finds |
| --- | --- | --- | --- |
"""


def lint_reference() -> str:
    rules = [RULES[name] for name in sorted(RULES)]
    costs = {r.id: r.cost.name.lower().replace("_", " ") for r in rules}
    rows = (f"| [{r.id}](#{r.id}) | {r.severity} | {costs[r.id]} | {r.title} |\n" for r in rules)
    sections = (
        f"\n## {r.id}\n\n{r.explanation}\n\n**Consequence:** {r.consequence}\n" for r in rules
    )
    return "".join((_OPENING, *rows, *sections))
