"""The one place that changes the output folder: wholly or not at all, and only our own files."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from providergen.findings import InputError, unusable
from providergen.writer.go_requirements import merged
from providergen.writer.lock import locked
from providergen.writer.paths import MANIFEST, in_the_way, is_inside, is_plain_file, obstacle
from providergen.writer.swap import is_unfinished, roll_back, swap

_FORMAT = 1
_GO_MODULES = ("terraform", "pulumi", "acceptance")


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
        if is_unfinished(folder):
            message = "a run is writing here, or was killed. `providergen generate` repairs that."
            raise unusable("output", message, str(folder))
        return _plan(folder, files_by_target)[0]


def write(folder: Path, files_by_target: dict[str, dict[str, str]]) -> Changes:
    """Brings these targets up to date, and leaves other targets' files as they are."""
    with _explained(folder, "write"), locked(folder):
        roll_back(folder)
        changes, texts = _plan(folder, files_by_target)
        if texts or changes.removed:
            swap(folder, texts, changes.removed)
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
        if not is_inside(path):
            raise unusable("output", f'"{path}" is not a path inside this folder.', str(folder))
    before = _read_manifest(folder / MANIFEST)
    after = {target: paths - files.keys() for target, paths in before.items()}
    after |= {target: set(found) for target, found in files_by_target.items()}
    ours = {path for paths in before.values() for path in paths if is_plain_file(folder, path)}
    for module in _GO_MODULES:
        files |= _with_requirements(folder, module, files, ours)
    stale = ours.difference(*after.values())
    same = {p for p in files if is_plain_file(folder, p) and _holds(folder / p, files[p])}
    texts = {path: files[path] for path in sorted(files.keys() - same)}
    created = [path for path in texts if path not in ours]
    obstacles = set(filter(None, (obstacle(folder, path, stale) for path in created)))
    if obstacles:
        raise InputError(*map(in_the_way, sorted(obstacles)))
    changed = tuple(path for path in texts if path in ours)
    if after != before:
        targets = {target: sorted(paths) for target, paths in sorted(after.items())}
        texts[MANIFEST] = json.dumps({"format": _FORMAT, "targets": targets}, indent=2) + "\n"
    return Changes(tuple(created), changed, tuple(sorted(stale)), tuple(sorted(same))), texts


def _with_requirements(
    folder: Path, module: str, files: dict[str, str], ours: set[str]
) -> dict[str, str]:
    """go.mod and go.sum, with what the user has added to them."""
    paths = go_mod, go_sum = f"{module}/go.mod", f"{module}/go.sum"
    if go_mod not in ours or not files.keys() >= set(paths):
        return {}
    try:
        mod, sums = ((folder / p).read_text("utf-8-sig") if p in ours else "" for p in paths)
    except UnicodeDecodeError as error:
        message = "go.mod and go.sum must be saved as UTF-8."
        raise unusable("output", message, str(folder / go_mod)) from error
    return dict(zip(paths, merged((files[go_mod], files[go_sum]), (mod, sums)), strict=True))


def _read_manifest(file: Path) -> dict[str, set[str]]:
    def damaged(cause: str, line: int | None = None) -> InputError:
        advice = "Restore it, or delete it together with the generated files."
        return unusable(
            "output", f"this list of generated files {cause}. {advice}", str(file), line
        )

    if file.is_symlink():
        raise InputError(in_the_way(file))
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
                    if not is_inside(path):
                        raise damaged(f'names "{path}", which providergen never writes')
            return {target: set(paths) for target, paths in targets.items()}
    raise damaged('lacks its "format" or "targets"')


def _holds(file: Path, text: str) -> bool:
    return file.read_bytes().replace(b"\r\n", b"\n") == text.encode().replace(b"\r\n", b"\n")
