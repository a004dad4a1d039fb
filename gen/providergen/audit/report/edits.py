"""What is left after adoption: edits for the provider's users, and guesses for its maintainer."""

from itertools import groupby

from providergen.audit.checks import AdoptionGuess
from providergen.audit.findings import PlacedMismatch
from providergen.audit.report.mismatches import inputs_kept
from providergen.audit.totals import Inputs
from providergen.findings import printable
from providergen.report.layout import cell, fenced, row, table_head
from providergen.report.phrases import counted
from providergen.report.quoting import code


def _sections(
    edits: list[PlacedMismatch], checks: list[AdoptionGuess]
) -> dict[str, list[AdoptionGuess]]:
    headline = f"The provider's users would still have {counted(len(edits), 'edit')} to make:"
    rows = [
        AdoptionGuess(e.resource, e.attribute, e.mismatch.edit) for e in edits if e.mismatch.edit
    ]
    found = {headline if edits else "The provider's users have nothing to edit.": rows}
    return found | ({"Check these guesses against the provider's code:": checks} if checks else {})


def edits_text(edits: list[PlacedMismatch], checks: list[AdoptionGuess], inputs: Inputs) -> str:
    lines = [inputs_kept(inputs)]
    for headline, rows in _sections(edits, checks).items():
        lines.append(headline)
        for name, group in groupby(rows, lambda finding: finding.resource):
            lines.append(f"  {name}")
            lines += [
                f"    {finding.attribute or 'as a whole'}: {finding.message}" for finding in group
            ]
    return "\n".join(map(printable, lines))


def edits_markdown(
    edits: list[PlacedMismatch], checks: list[AdoptionGuess], inputs: Inputs, config: str | None
) -> str:
    lines = [inputs_kept(inputs)]
    for (headline, rows), title in zip(
        _sections(edits, checks).items(), ("Edit", "Guess"), strict=False
    ):
        lines += [
            "",
            headline,
            *(["", *table_head("Resource", "Attribute", title)] if rows else []),
        ]
        for cells in rows:
            names = (code(n, in_table=True) if n else "" for n in (cells.resource, cells.attribute))
            lines.append(row(*names, cell(cells.message)))
    return "\n".join([*lines, "", fenced(config)] if config else lines)
