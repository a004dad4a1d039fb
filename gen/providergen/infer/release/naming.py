"""Keeps the names of released resources and data sources."""

from collections.abc import Iterator, Sequence

from providergen.findings import Finding
from providergen.graph import Lifecycle, name_all
from providergen.infer.release.loading import Release
from providergen.infer.release.matching import match_resources
from providergen.model import Resource
from providergen.naming import fold


def with_released_names(
    found: dict[str, Lifecycle], released: Sequence[Resource]
) -> dict[str, Lifecycle]:
    """A newcomer gets no released name, not even that of something which is gone."""
    kept = {was.name: one for one, was in match_resources(found.values(), released).items()}
    taken, old = {fold(was.name) for was in released}, set(kept.values())
    new = {name: one for name, one in found.items() if one not in old}
    kept |= {name: one for name, one in new.items() if fold(name) not in taken}
    waiting = [one for name, one in new.items() if fold(name) in taken]
    names = name_all(waiting, [*kept, *(was.name for was in released)])
    return kept | {name: one for one, name in names.items()}


def released_entries(
    chosen: dict[str, Lifecycle], released: Sequence[Resource]
) -> dict[tuple[str, Lifecycle], Resource]:
    """What each was in the release. The config may have given it another name since."""
    by_name = {was.name: was for was in released}
    matched = match_resources(chosen.values(), released)
    found = {(name, one): by_name.get(name) or matched.get(one) for name, one in chosen.items()}
    return {key: was for key, was in found.items() if was}


def lost_resources(release: Release, operations: set[str]) -> Iterator[Finding]:
    """Those whose create is still in the spec, and is no longer taken for one."""
    kept = {was.name for (_, lifecycle), was in release.entries.items() if lifecycle.create}
    for was in release.model.resources:
        create = was.operations.get("create")
        if create and was.name not in kept and str(create) in operations:
            message = (
                f'the last release has the resource "{was.name}", but "{create}" is no longer '
                "taken for a create. To keep it, list it under `resources`."
            )
            yield release.at.warning("released", message)
