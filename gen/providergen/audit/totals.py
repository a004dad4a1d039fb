"""How many of a published provider's inputs its users could leave as they are."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from providergen.audit.counterparts import (
    Counterparts,
    counterparts,
    is_plumbing,
    keeps_syntax,
)
from providergen.audit.findings import pairs
from providergen.audit.provider_block import settings
from providergen.audit.published import Member, Published
from providergen.pipeline import Build


class Inputs(NamedTuple):
    published: int
    kept: int
    """With their name and syntax, and so with those of whatever holds them."""


def count_inputs(published: Published, built: Build) -> Inputs:
    """Every block and settable attribute, less `timeouts` and the `id` that SDKv2 adds."""
    paired = {id(p.theirs): counterparts(p.theirs, p.ours) for p in pairs(published, built)}
    found = list(_kept(published.settings, settings(published, built.model.provider)))
    for theirs in (*published.resources, *published.data_sources):
        members = [member for member in theirs.members if not is_plumbing(member)]
        found += _kept(members, paired.get(id(theirs), ()))
    return Inputs(len(found), sum(found))


def _kept(members: Iterable[Member], compared: Iterable[Counterparts]) -> Iterator[bool]:
    same = {
        both.path
        for both in compared
        if both.theirs and both.ours and keeps_syntax(both.theirs, both.ours)
    }

    def visit(siblings: Iterable[Member], prefix: str, is_holder_kept: bool) -> Iterator[bool]:
        for member in (member for member in siblings if member.is_input):
            is_kept = is_holder_kept and prefix + member.name in same
            yield is_kept
            yield from visit(member.members, f"{prefix}{member.name}.", is_kept)

    return visit(members, "", True)
