"""Findings about a spec, for its authors: what makes providers and SDKs wrong, and the fix."""

from providergen.lint.finding import LintFinding
from providergen.lint.rule import RULES, Rule
from providergen.lint.run import Lint, lint

__all__ = ["RULES", "Lint", "LintFinding", "Rule", "lint"]
