"""A spec's text in GitHub's Markdown, where it must not become markup, a link or a mention."""

from providergen.emit.examples import markdown
from providergen.findings import printable


def code(text: str, in_table: bool = False) -> str:
    """Only a code span is safe: GitHub links addresses, @names and #numbers even when escaped."""
    text = printable(text) or " "
    if in_table:
        # A cell ends at a bare pipe even inside a span, and a backslash would undo its escape.
        text = text.replace("\\|", "\\ |").replace("|", "\\|")
    return markdown.code(text)
