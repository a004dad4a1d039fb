"""Pieces of layout that several reports share."""

import textwrap
from typing import Any

import yaml

from providergen.document.dumping import Dumper
from providergen.emit.examples import markdown
from providergen.report.quoting import code
from providergen.report.sentence import Sentence

_WIDTH = 100


def config_text(data: dict[str, Any], one_line: bool | None = None) -> str:
    """By default the innermost mappings are on one line each, as people write overrides."""
    return yaml.dump(data, Dumper=Dumper, sort_keys=False, default_flow_style=one_line, width=10**6)


def inline_keys(keys: dict[str, Any]) -> str:
    """Such as `a: {b: 1}, c: 2`."""
    return config_text(keys, one_line=True).strip()[1:-1]


def wrapped(text: str, indent: int, hanging: int = 0) -> list[str]:
    """No name is broken."""
    return textwrap.wrap(
        text,
        _WIDTH,
        initial_indent=" " * indent,
        subsequent_indent=" " * (indent + hanging),
        break_long_words=False,
        break_on_hyphens=False,
    )


def fenced(text: str) -> str:
    return markdown.fenced(f"{text.rstrip()}\n", "yaml")


def cell(sentence: Sentence) -> str:
    return sentence.rendered(lambda text: code(text, in_table=True))


def row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def table_head(*titles: str) -> list[str]:
    return [row(*titles), row(*["---"] * len(titles))]
