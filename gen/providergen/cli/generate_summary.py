"""The lines that end a generation."""

from collections import Counter

from providergen.explain.guesses import guesses_in
from providergen.findings import printable
from providergen.model import Attribute, Resource, unread_inputs
from providergen.pipeline import Generation
from providergen.report.phrases import counted

_LISTED = 10


def summary(done: Generation, out: str, explain: str) -> str:
    """`explain` is the command that lists the guesses."""
    model, changes, held_back = done.build.model, done.changes, done.build.held_back
    guessed = Counter(guess.about for guess in guesses_in(model))
    guesses = counted(guessed.total(), "guess", "guesses")
    if guessed:
        kinds = ", ".join(f"{guessed[about]} {about}" for about in ("flag", "replace", "sensitive"))
        guesses += f" ({kinds})"
    files = (
        f"{counted(len(changes.created), 'file')} created, {len(changes.changed)} changed, "
        f"{len(changes.removed)} removed, {len(changes.unchanged)} unchanged in {printable(out)}"
    )
    ephemeral = model.ephemeral_resources
    lines = (
        f"Provider {model.provider.name}",
        _size(model.resources, "resource"),
        _size(model.data_sources, "data source"),
        *([_size(ephemeral, "ephemeral resource")] if ephemeral else []),
        *([_size(model.actions, "action")] if model.actions else []),
        guesses,
        *(
            []
            if held_back is None
            else [f"{counted(held_back, 'decision')} held back by the last release"]
        ),
        counted(len(done.build.warnings), "warning"),
        files,
    )
    advice = f"\nTo check the guesses: {printable(explain)}" if guessed else ""
    return "\n  ".join(lines) + _unread_inputs(model.resources) + advice


def _unread_inputs(resources: tuple[Resource, ...]) -> str:
    """An apply cannot check these, and a refresh cannot see them drift."""
    paths = [f"{r.name}.{path}" for r in resources for path in unread_inputs(r.attributes)]
    if not paths:
        return ""
    more = f", and {len(paths) - _LISTED} more that schema.txt marks" if paths[_LISTED:] else ""
    listed = printable(", ".join(paths[:_LISTED]))
    return f"\nNo read shows {counted(len(paths), 'input')}: {listed}{more}"


def _size(holders: tuple[Resource, ...], kind: str) -> str:
    attributes = sum(_count(holder.attributes) for holder in holders)
    return f"{counted(len(holders), kind)}, {counted(attributes, 'attribute')}"


def _count(attributes: tuple[Attribute, ...]) -> int:
    return len(attributes) + sum([_count(a.attributes) for a in attributes if a.attributes])


def staleness(done: Generation, out: str) -> str:
    changes = done.changes
    kinds = {"missing": changes.created, "outdated": changes.changed, "left over": changes.removed}
    stale = [f"{path} ({kind})" for kind, paths in kinds.items() for path in paths]
    if not stale:
        return f"{printable(out)} is up to date."
    stale.sort(key=lambda line: (line.count("/"), line))
    more = [f"and {len(stale) - _LISTED} more"] if len(stale) > _LISTED else []
    heading = f"{printable(out)} is stale. Run the same command without --check to update:"
    return "\n  ".join([heading, *stale[:_LISTED], *more])
