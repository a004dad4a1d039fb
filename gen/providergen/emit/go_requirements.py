"""Adds the requirements of one Go module under templates/ to those of another."""

import re

_BLOCK = re.compile(r"(?m)(^\t.*\n)+")
_INDIRECT = " // indirect"


def with_requirements(
    files: dict[str, str], more: dict[str, str], is_direct: bool
) -> dict[str, str]:
    """Each has go.mod and go.sum, and the two have no module in common. `is_direct` says that the
    module of `files` gets the other's code, and does not only import it."""
    direct, indirect = _blocks(files["go.mod"])
    more_direct, more_indirect = _blocks(more["go.mod"])
    if is_direct:
        direct += more_direct
    else:
        indirect += [line + _INDIRECT for line in more_direct]
    blocks = iter([direct, indirect + more_indirect])
    return {
        "go.mod": _BLOCK.sub(lambda _: _in_order(next(blocks)), files["go.mod"]),
        "go.sum": _in_order(files["go.sum"].splitlines() + more["go.sum"].splitlines()),
    }


def _blocks(go_mod: str) -> list[list[str]]:
    return [block[0].splitlines() for block in _BLOCK.finditer(go_mod)]


def _in_order(lines: list[str]) -> str:
    """As `go mod tidy` has them. The versions of one module are in order already."""
    return "".join(f"{line}\n" for line in sorted(lines, key=lambda line: line.split()[0]))
