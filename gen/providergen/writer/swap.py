"""Puts new files in place so that the change can be undone, by this run or by the next.

The new files and a journal go into a staging folder first. Files then only move between that folder
and their places. Removing the journal completes the swap; while it is there, `roll_back` applies.
"""

import hashlib
import json
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from providergen.findings import InputError, unusable
from providergen.writer.paths import MANIFEST, in_the_way, is_inside, is_plain_file, obstacle, steps

_STAGE = ".providergen-swap"
_JOURNAL = "journal.json"
_PIECE = 1 << 20


class _SwapJournal(NamedTuple):
    old: list[str]
    """The files that move into the stage, as old-0, old-1 and so on."""
    new: dict[str, str]
    """The files that move out of it, from new-0 and so on, each with its digest."""
    folders: list[str]
    """Those that are made for the new files."""


def is_unfinished(folder: Path) -> bool:
    return (folder / _STAGE / _JOURNAL).exists()


def swap(folder: Path, texts: dict[str, str], stale: tuple[str, ...]) -> None:
    stage = folder / _STAGE
    try:
        journal = _prepare(folder, texts, stale)
        for number, path in enumerate(journal.old):
            (folder / path).rename(stage / f"old-{number}")
        remove_empty(folder / path for path in sorted(_parents(stale) - _parents(texts)))
        for path in journal.folders:
            (folder / path).mkdir()
        for number, path in enumerate(journal.new):
            (stage / f"new-{number}").rename(f"{folder}/{path}")
        (stage / _JOURNAL).unlink()
    finally:
        roll_back(folder)


def roll_back(folder: Path) -> None:
    """Undoes an unfinished swap, and clears the stage. It may itself be cut short and run again."""
    stage = folder / _STAGE
    if stage.is_symlink():
        raise InputError(in_the_way(stage))
    if is_unfinished(folder):
        journal = _read_journal(stage / _JOURNAL)
        # What someone has written or edited since is neither taken away nor replaced.
        for number, (path, digest) in enumerate(journal.new.items()):
            staged = stage / f"new-{number}"
            is_placed = not staged.exists() and is_plain_file(folder, path)
            if is_placed and _digest((folder / path).read_bytes()) == digest:
                (folder / path).rename(staged)
        made = (path for path in journal.folders if obstacle(folder, path) == folder / path)
        remove_empty(folder / path for path in made)
        for number, path in enumerate(journal.old):
            if (stage / f"old-{number}").exists() and not obstacle(folder, path):
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (stage / f"old-{number}").rename(folder / path)
        (stage / _JOURNAL).unlink()
    shutil.rmtree(stage, ignore_errors=True)


def remove_empty(folders: Iterable[Path]) -> None:
    """They are listed outermost first."""
    for folder in reversed(list(folders)):
        with suppress(OSError):
            folder.rmdir()


def _prepare(folder: Path, texts: dict[str, str], stale: tuple[str, ...]) -> _SwapJournal:
    stage = folder / _STAGE
    stage.mkdir()
    folders = sorted(path for path in _parents(texts) if not (folder / path).is_dir())
    journal = _SwapJournal(list(stale), {}, folders)
    for number, (path, text) in enumerate(texts.items()):
        staged = stage / f"new-{number}"
        journal.new[path] = _written(staged, text)
        if is_plain_file(folder, path):
            shutil.copymode(folder / path, staged)
            journal.old.append(path)
    (stage / "draft").write_bytes(json.dumps(journal._asdict()).encode())
    (stage / "draft").rename(stage / _JOURNAL)
    return journal


def _written(file: Path, text: str) -> str:
    """Returns the digest. It goes in pieces, since one file can be a tenth of a run's memory."""
    digest = hashlib.sha256()
    with file.open("wb") as stream:
        for start in range(0, len(text), _PIECE):
            piece = text[start : start + _PIECE].encode()
            stream.write(piece)
            digest.update(piece)
    return digest.hexdigest()


def _read_journal(file: Path) -> _SwapJournal:
    with suppress(ValueError):
        match json.loads(file.read_bytes()):
            case {"old": list(old), "new": dict(new), "folders": list(folders)}:
                if all(path == MANIFEST or is_inside(path) for path in (*old, *new, *folders)):
                    return _SwapJournal(old, new, folders)
    message = (
        "this record of an unfinished run is damaged. "
        f"Delete {_STAGE}, and restore the generated files from version control."
    )
    raise unusable("output", message, str(file))


def _parents(paths: Iterable[str]) -> set[str]:
    folders = {path.rpartition("/")[0] for path in paths} - {""}
    return {step for folder in folders for step in steps(folder)}


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
