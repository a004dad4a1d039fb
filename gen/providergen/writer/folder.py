"""The one place that changes the output folder: wholly or not at all, and only our own files."""

import json
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from providergen.findings import Finding, InputError, Severity, unusable
from providergen.writer.go_requirements import merged

MANIFEST = ".providergen.json"
_FORMAT = 1
_GO_MOD, _GO_SUM = "terraform/go.mod", "terraform/go.sum"
# No leading dot, which rules out `..`, `.git` and the manifest; no drive or backslash either.
_PATH = re.compile(r"\w[\w.-]*(/\w[\w.-]*)*")


@dataclass(frozen=True)
class Changes:
    """Sorted paths, relative to the output folder. The manifest is not among them."""

    created: tuple[str, ...] = ()
    changed: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    unchanged: tuple[str, ...] = ()


def compare(folder: Path, files_by_target: dict[str, dict[str, str]]) -> Changes:
    """What `write` would do."""
    with _explained(folder, "read"):
        return _plan(folder, files_by_target)[0]


def write(folder: Path, files_by_target: dict[str, dict[str, str]]) -> Changes:
    """Brings these targets up to date, and leaves other targets' files as they are."""
    with _explained(folder, "write"):
        changes, texts = _plan(folder, files_by_target)
        if texts or changes.removed:
            _swap(folder, texts, changes.removed)
    return changes


@contextmanager
def _explained(folder: Path, verb: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"cannot {verb} the output: {error.strerror or error}."
        raise unusable("output", message, str(folder)) from error


def _plan(
    folder: Path, files_by_target: dict[str, dict[str, str]]
) -> tuple[Changes, dict[str, str]]:
    """The changes, and the text of each file that must be written."""
    files = {path: text for found in files_by_target.values() for path, text in found.items()}
    for path in files:
        if not _PATH.fullmatch(path):
            raise unusable("output", f'"{path}" is not a path inside this folder.', str(folder))
    before = _read_manifest(folder / MANIFEST)
    after = {target: paths - files.keys() for target, paths in before.items()}
    after |= {target: set(found) for target, found in files_by_target.items()}
    ours = {path for paths in before.values() for path in paths if _is_plain_file(folder, path)}
    files |= _with_requirements(folder, files, ours)
    stale = ours.difference(*after.values())
    same = {p for p in files if _is_plain_file(folder, p) and _holds(folder / p, files[p])}
    texts = {path: files[path] for path in sorted(files.keys() - same)}
    created = [path for path in texts if path not in ours]
    if obstacles := {found for path in created if (found := _obstacle(folder, path, stale))}:
        raise InputError(*map(_in_the_way, sorted(obstacles)))
    changed = tuple(path for path in texts if path in ours)
    if after != before:
        targets = {target: sorted(paths) for target, paths in sorted(after.items())}
        texts[MANIFEST] = json.dumps({"format": _FORMAT, "targets": targets}, indent=2) + "\n"
    return Changes(tuple(created), changed, tuple(sorted(stale)), tuple(sorted(same))), texts


def _with_requirements(folder: Path, files: dict[str, str], ours: set[str]) -> dict[str, str]:
    """go.mod and go.sum, with what the user has added to them."""
    paths = _GO_MOD, _GO_SUM
    if _GO_MOD not in ours or not files.keys() >= set(paths):
        return {}
    try:
        mod, sums = ((folder / p).read_text("utf-8-sig") if p in ours else "" for p in paths)
    except UnicodeDecodeError as error:
        message = "go.mod and go.sum must be saved as UTF-8."
        raise unusable("output", message, str(folder / _GO_MOD)) from error
    return dict(zip(paths, merged((files[_GO_MOD], files[_GO_SUM]), (mod, sums)), strict=True))


def _read_manifest(file: Path) -> dict[str, set[str]]:
    def damaged(cause: str, line: int | None = None) -> InputError:
        advice = "Restore it, or delete it together with the generated files."
        return unusable(
            "output", f"this list of generated files {cause}. {advice}", str(file), line
        )

    if file.is_symlink():
        raise InputError(_in_the_way(file))
    try:
        stored = json.loads(file.read_bytes())
    except FileNotFoundError:
        return {}
    except ValueError as error:
        raise damaged("is not JSON", getattr(error, "lineno", None)) from error
    match stored:
        case {"format": int(number)} if number > _FORMAT:
            raise unusable("output", "this file was written by a newer providergen.", str(file))
        case {"format": int(), "targets": dict(targets)}:
            for target, paths in targets.items():
                if not isinstance(paths, list):
                    raise damaged(f'has no paths for "{target}"')
                for path in paths:
                    if not (isinstance(path, str) and _PATH.fullmatch(path)):
                        raise damaged(f'names "{path}", which providergen never writes')
            return {target: set(paths) for target, paths in targets.items()}
    raise damaged('lacks its "format" or "targets"')


def _steps(path: str) -> list[str]:
    """`a/b/c` gives a, a/b, a/b/c."""
    return list(accumulate(path.split("/"), "{}/{}".format))


def _is_plain_file(folder: Path, path: str) -> bool:
    """A link may lead anywhere, so nothing at or behind one counts as ours."""
    return (folder / path).is_file() and not any((folder / s).is_symlink() for s in _steps(path))


def _holds(file: Path, text: str) -> bool:
    return file.read_bytes().replace(b"\r\n", b"\n") == text.encode().replace(b"\r\n", b"\n")


def _obstacle(folder: Path, path: str, stale: set[str]) -> Path | None:
    """Whatever would have to give way to a new file, and is not ours to remove."""
    for step in _steps(path):
        found = folder / step
        if not os.path.lexists(found):
            return None
        if found.is_symlink() or (not found.is_dir() and step not in stale):
            return found
    if found.is_dir():
        going = {folder / step for old in stale for step in _steps(old)}
        if not going.issuperset([found, *found.rglob("*")]):
            return found
    return None


def _in_the_way(path: Path) -> Finding:
    cause = "providergen did not write this"
    if path.is_symlink():
        cause = "providergen does not write through a symbolic link"
    message = f"{cause}, and it is in the way. Move it, or choose another output folder."
    return Finding("output", Severity.ERROR, message, file=str(path))


def _swap(folder: Path, texts: dict[str, str], stale: tuple[str, ...]) -> None:
    """Each undo is noted before its step and harmless without it, as Ctrl-C can come between."""
    with ExitStack() as undo:
        _make_folder(folder, undo)
        stage = Path(tempfile.mkdtemp(prefix=".providergen-", dir=folder))
        undo.callback(_remove_if_empty, stage)
        staged = {path: stage / f"new-{number}" for number, path in enumerate(texts)}
        for path, new in staged.items():
            undo.callback(new.unlink, missing_ok=True)
            new.write_bytes(texts[path].encode())
        replaced = [path for path in texts if _is_plain_file(folder, path)]
        for number, path in enumerate([*stale, *replaced]):
            if path in staged:
                shutil.copymode(folder / path, staged[path])
            _move(folder / path, stage / f"old-{number}", undo)
        needed = {step for path in texts for step in _steps(path)[:-1]}
        for step in sorted({s for path in stale for s in _steps(path)[:-1]} - needed, reverse=True):
            undo.callback((folder / step).mkdir, exist_ok=True)
            _remove_if_empty(folder / step)
        for path, new in staged.items():
            _make_folder((folder / path).parent, undo)
            _move(new, folder / path, undo)
        undo.pop_all()
    shutil.rmtree(stage, ignore_errors=True)


def _move(source: Path, destination: Path, undo: ExitStack) -> None:
    undo.callback(lambda: source.exists() or destination.rename(source))
    source.rename(destination)


def _make_folder(folder: Path, undo: ExitStack) -> None:
    if not folder.is_dir():
        if folder.parent != folder:
            _make_folder(folder.parent, undo)
        undo.callback(_remove_if_empty, folder)
        folder.mkdir()


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
