"""Adds keys to a user's config. Its comments and layout stay, which no YAML dumper guarantees."""

import json
from collections.abc import Collection, Iterator
from contextlib import suppress
from textwrap import indent
from typing import Any

import yaml

from providergen.document import Document, merged, parse
from providergen.findings import InputError, unusable
from providergen.report.layout import config_text, inline_keys

_WIDTH = 100

ConfigKeys = dict[str, Any]
Edit = tuple[int, int, str]
"""The start and the end of a span, and the text that takes its place."""


def with_keys(config: Document, keys: ConfigKeys) -> str:
    """The config's text with `keys` merged in."""
    wanted = merged([config.data or {}, keys])
    newline = "\r\n" if "\r\n" in config.text else "\n"
    text = config.text.replace(newline, "\n").removesuffix("\n") + "\n"
    with suppress(ValueError):
        json.loads(text)
        return (json.dumps(wanted, indent=2) + "\n").replace("\n", newline)
    with suppress(yaml.YAMLError, InputError):
        text = _edited(text, keys)
        result = parse(text.encode(), config.name)
        if result.data == wanted and not result.duplicates:
            return text.replace("\n", newline)
    message = (
        "the lines cannot be added without changing other entries, as where an anchor shares them. "
        "Leave out --write, and merge them by hand."
    )
    raise unusable("config", message, config.name)


def commented_out(config: Document, section: str, names: Collection[str]) -> Document:
    """The config, with a # before each line of these entries of `section`."""
    entries = (config.data or {}).get(section) or {}
    kept = {name: entry for name, entry in entries.items() if name not in names}
    if kept == entries:
        return config
    root, lines = yaml.compose(config.text, yaml.SafeLoader), config.text.split("\n")
    assert root
    holders = (value for key, value in root.value if key.value == section)
    for key, value in (pair for holder in holders for pair in holder.value):
        if key.value in names:
            last = config.text.count("\n", 0, max(_end(value), key.end_mark.index) - 1)
            for number in range(key.start_mark.line, last + 1):
                lines[number] = f"#{lines[number]}"
    result = parse("\n".join(lines).encode(), config.name)
    if result.data != config.data | {section: kept or None}:
        raise unusable("config", "these entries cannot be taken out by themselves.", config.name)
    return result


def _edited(text: str, keys: ConfigKeys) -> str:
    root = yaml.compose(text, yaml.SafeLoader)
    if not isinstance(root, yaml.MappingNode):
        return text + config_text(keys)
    # From the end, so that no edit moves another. At one place, the inner lines end up first.
    edits = sorted(_edits(text, root, keys), key=lambda edit: edit[0])
    for start, end, new in reversed(edits):
        text = text[:start] + new + text[end:]
    return text


def _edits(text: str, holder: yaml.MappingNode, keys: ConfigKeys) -> Iterator[Edit]:
    new = dict(keys)
    for key, value in holder.value:
        if key.value not in new:
            continue
        addition = new.pop(key.value)
        if isinstance(value, yaml.MappingNode):
            yield from _edits(text, value, addition)
        elif isinstance(addition, dict) and not value.value and not holder.flow_style:
            yield _below(text, value, addition, key.start_mark.column + 2)
        else:
            yield key.start_mark.index, _end(value), inline_keys({key.value: addition})
    if new and not holder.flow_style:
        yield _below(text, holder, new, holder.value[0][0].start_mark.column)
    elif new:
        end = holder.value[-1][1].end_mark.index if holder.value else holder.end_mark.index - 1
        yield end, end, (", " if holder.value else "") + inline_keys(new)


def _below(text: str, node: yaml.Node, keys: ConfigKeys, column: int) -> Edit:
    """Straight after the node's last line, and so above any comment on what follows."""
    end = text.index("\n", _end(node) - 1) + 1
    lines = (
        _mapping(key, value) if isinstance(value, dict) else inline_keys({key: value}) + "\n"
        for key, value in keys.items()
    )
    return end, end, indent("".join(lines), " " * column)


def _mapping(key: str, value: ConfigKeys) -> str:
    text = config_text({key: value})
    is_one_long_line = text.count("\n") == 1 and len(text) > _WIDTH
    return config_text({key: value}, one_line=False) if is_one_long_line else text


def _end(node: yaml.Node) -> int:
    """A block's own mark lies after the comments and blank lines that follow it."""
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return int(node.end_mark.index)
