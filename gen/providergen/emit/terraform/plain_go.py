"""A Go module under templates/, as files of the user's module."""

from collections.abc import Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable

from providergen.emit.terraform.layout import HEADER

_MODULE = "providergen.invalid/terraform"
_ONLY_FOR_THE_PROBE = "internal/engine/experiments.go"


def module_files(import_path: str, folder: str = "go") -> dict[str, str]:
    root = files("providergen.templates") / folder
    return {name: _rehomed(root / name, import_path) for name in ("go.mod", "go.sum")}


def package_files(import_path: str, folder: str = "go") -> dict[str, str]:
    """Every package below the module's root, less what no provider runs."""
    return {
        path: HEADER + _rehomed(file, import_path)
        for path, file in _tree(files("providergen.templates") / folder)
        if "/" in path and path.endswith(".go")
        if not path.endswith("_test.go") and path != _ONLY_FOR_THE_PROBE
    }


def root_file(name: str, import_path: str) -> str:
    """One of the Go caller's, which no generated module has."""
    return _rehomed(files("providergen.templates") / "go" / name, import_path)


def _rehomed(file: Traversable, import_path: str) -> str:
    return file.read_text(encoding="utf-8").replace(_MODULE, import_path)


def _tree(folder: Traversable, prefix: str = "") -> Iterator[tuple[str, Traversable]]:
    for entry in folder.iterdir():
        if entry.is_dir():
            yield from _tree(entry, f"{prefix}{entry.name}/")
        else:
            yield prefix + entry.name, entry
