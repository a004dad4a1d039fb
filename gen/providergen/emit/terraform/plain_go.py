"""A Go module under templates/, as files of the user's module."""

import re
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


def nested_go_mod(text: str, root: str) -> str:
    """For a module that lies beside the Terraform one, and requires it."""
    # Go takes a major version only from the end of a module's path.
    major = re.search(r"(?:/|^gopkg\.in/.*\.)v(\d+)$", root)
    text = text.replace(f"\t{root} v0.0.0", f"\t{root} v{major[1] if major else 0}.0.0")
    # In the order of `go mod tidy`, whatever the path.
    text = re.sub(r"(?m)(^\t.*\n)+", lambda block: _sorted_lines(block[0]), text, count=1)
    return text.replace("=> ../go", "=> ../terraform")


def _sorted_lines(text: str) -> str:
    return "".join(sorted(text.splitlines(keepends=True)))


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
