"""A finding about a spec, as the reports show it."""

from dataclasses import dataclass

from providergen.findings import Finding


@dataclass(frozen=True)
class Repeat:
    message: str
    file: str
    line: int
    pointer: str


@dataclass(frozen=True)
class RelatedPlace:
    name: str
    file: str
    line: int


@dataclass(frozen=True, kw_only=True)
class LintFinding(Finding):
    subject: str
    consequence: str
    fix: str
    pointer: str
    """`FILE#POINTER`, where the file is relative to the spec's own. No line moves it."""
    affects: int
    attributes: tuple[str, ...]
    parts: tuple[RelatedPlace, ...]
    repeats: tuple[Repeat, ...] = ()
    """Every place, where one cause has several. The finding's own place is the first's."""
    proof: tuple[str, ...] = ()
    """The calls that show it, where the API was seen to depart from its spec."""
