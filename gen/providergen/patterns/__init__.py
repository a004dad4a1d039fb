"""A spec's regular expressions. Only RE2 runs them: it takes linear time, and is Go's dialect."""

from providergen.patterns.matching import can_run, in_re2_syntax, matches
from providergen.patterns.samples import values_matching

__all__ = ["can_run", "in_re2_syntax", "matches", "values_matching"]
