"""The Pulumi module of each resource and function."""

import keyword
from collections.abc import Sequence
from dataclasses import replace

from providergen.infer.context import ApiContext
from providergen.infer.selection import SelectedResource
from providergen.model import Resource
from providergen.naming import fold, snake
from providergen.vocabulary import word_set

# A module is a package in Go and Python, and a namespace in TypeScript, beside the SDKs' own.
_CLAIMED = frozenset(keyword.kwlist) | word_set(
    "arguments case catch chan const debugger default defer delete do enum eval export extends",
    "fallthrough false func function go goto implements init instanceof interface let main map new",
    "null package private protected public range select static struct super switch this throw true",
    "type typeof var void",
    "bin builtins config context enums errors index input inputs internal output outputs provider",
    "pulumi reflect testdata types typing utilities vendor",
)


def in_modules(
    sections: Sequence[tuple[tuple[Resource, ...], list[SelectedResource]]], context: ApiContext
) -> list[tuple[Resource, ...]]:
    """Each section has the resources, or the data sources, and what they were made from."""
    placed = []
    for built, choices in sections:
        modules = {choice.name: _module(choice, context) for choice in choices}
        placed.append([replace(one, pulumi_module=modules.get(one.name, "")) for one in built])
    taken = {one.pulumi_module for section in placed for one in section}
    return [tuple(_clear_of(taken, one) for one in section) for section in placed]


def _module(choice: SelectedResource, context: ApiContext) -> str:
    """Empty for Pulumi's `index`."""
    stated = choice.entry.pulumi_module
    if stated:
        return "" if stated == "index" else _module_name(stated)
    if not context.config.settings.pulumi.modules:
        return ""
    released = context.released(choice.name, choice.lifecycle)
    if released and released.pulumi_module:
        return released.pulumi_module
    # A function goes with the resource that it reads, whichever tag its own operation has.
    operation = choice.lifecycle.create or context.creates_by_read.get(choice.lifecycle.read)
    tag = (operation or choice.lifecycle.first).tag
    has_letters = any(character.isascii() and character.isalpha() for character in tag)
    return _module_name(tag) if has_letters and len(context.graph.api.tags) > 1 else ""


def _module_name(tag: str) -> str:
    name = fold(snake(tag))
    return f"{name}api" if name in _CLAIMED else name


def _clear_of(modules: set[str], one: Resource) -> Resource:
    """What is in `index` cannot have the name of a module, so it joins that module."""
    own = fold(one.name) if one.operations.get("create") else f"get{fold(one.name)}"
    return replace(one, pulumi_module=own) if not one.pulumi_module and own in modules else one
