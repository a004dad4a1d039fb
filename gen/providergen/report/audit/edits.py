"""What a provider's users would still have to edit after adoption."""

from itertools import groupby

from providergen.findings import printable
from providergen.report.layout import cell, fenced, row, table_head
from providergen.report.markdown import code
from providergen.report.phrases import counted
from providergen.review.audit.findings import Observed
from providergen.review.sentence import say


def _edits_headline(edits: list[Observed]) -> str:
    if not edits:
        return "The provider's users have nothing to edit."
    return f"The provider's users would still have {counted(len(edits), 'edit')} to make:"


def edits_text(edits: list[Observed]) -> str:
    lines = [_edits_headline(edits)]
    for name, group in groupby(edits, lambda each: each.resource):
        lines.append(f"  {name}")
        lines += [f"    {e.attribute or 'as a whole'}: {e.mismatch.edit}" for e in group]
    return "\n".join(map(printable, lines))


def edits_markdown(edits: list[Observed], config: str | None) -> str:
    lines = [_edits_headline(edits)]
    lines += ["", *table_head("Resource", "Attribute", "Edit")] if edits else []
    for each in edits:
        names = (code(n, in_table=True) if n else "" for n in (each.resource, each.attribute))
        lines.append(row(*names, cell(each.mismatch.edit or say(""))))
    return "\n".join([*lines, "", fenced(config)] if config else lines)
