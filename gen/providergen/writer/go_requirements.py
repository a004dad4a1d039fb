"""go.mod and go.sum belong to the user too, whose hooks may need modules of their own."""

import re

_VERSIONED = re.compile(r"^(?:require\s+|\s*)(?P<name>[^\s(]+)\s+v?(?P<version>\d\S*)")
_MODULE = re.compile(r"^module\s.*", re.MULTILINE)
_SIBLING = re.compile(r"^replace\s+(\S+)\s+=>\s+\.\./terraform$", re.MULTILINE)


def merged(ours: tuple[str, str], theirs: tuple[str, str]) -> tuple[str, str]:
    """Each is the text of go.mod and of go.sum. Theirs changes only where ours needs more."""
    needed, lines = _versions(ours[0].splitlines()), theirs[0].splitlines()
    sibling, former = _SIBLING.search(ours[0]), _SIBLING.search(theirs[0])
    if sibling and former and sibling[1] != former[1]:
        # The Terraform module has a new import path.
        lines = [sibling[0] if line == former[0] else line for line in lines]
        lines = [line for line in lines if line.split()[:1] != [former[1]]]
    present = _versions(lines)
    is_newer = any(
        n in needed and _order(v) > _order(needed[n][1]) for n, (_, v) in present.items()
    )
    places = {present[name][0] for name in present.keys() & needed.keys()}
    others = {line.strip() for number, line in enumerate(lines) if number not in places}
    usual = ("", "require (", ")", sibling[0] if sibling else "")
    if not is_newer and all(_MODULE.match(o) or o in usual for o in others):
        return ours

    missing = []
    for name, (place, version) in needed.items():
        if name not in present:
            missing.append(ours[0].splitlines()[place])
        elif _order(present[name][1]) < _order(version):
            lines[present[name][0]] = re.sub(
                rf"(?<=\s)(v?){re.escape(present[name][1])}",
                rf"\g<1>{version}",
                lines[present[name][0]],
            )
    lines += [line for line in missing if not line.startswith("\t")]
    if added := [line for line in missing if line.startswith("\t")]:
        lines += ["", "require (", *added, ")"]
    sums = theirs[1]
    if lines != theirs[0].splitlines() or not sums:
        sums = "".join(f"{line}\n" for line in sorted({*sums.splitlines(), *ours[1].splitlines()}))
    module = ours[0].splitlines()[0]
    text, count = _MODULE.subn(lambda _: module, "\n".join(lines) + "\n", count=1)
    return text if count else f"{module}\n\n{text}", sums


def _versions(lines: list[str]) -> dict[str, tuple[int, str]]:
    """The line and the version of each requirement, and of `go` itself."""
    found, block = {}, ""
    for number, line in enumerate(lines):
        opening, match = re.match(r"\s*(\w+)\s*\(", line), _VERSIONED.match(line)
        if opening:
            block = opening[1]
        elif line.strip().startswith(")"):
            block = ""
        elif match and (block or line.split()[0]) in ("require", "go"):
            found[match["name"]] = number, match["version"]
    return found


def _order(version: str) -> tuple[list[int], bool, str]:
    """A release comes after its pre-releases, and those of one commit or another go by date."""
    release, _, before = version.partition("+")[0].partition("-")
    return [int(number) for number in re.findall(r"\d+", release)], not before, before
