"""Finds Go and OpenTofu, and builds a Go module."""

import os
import shutil
import subprocess
from pathlib import Path

from providergen.findings import Finding, InputError, Severity, unusable

_HOW_TO_GET = {
    "go": "Go is not on PATH. Install Go 1.25 or later: https://go.dev/doc/install",
    "tofu": "OpenTofu (`tofu`) is not on PATH. Install it: https://opentofu.org/docs/intro/install",
}


def require(*programs: str) -> None:
    missing = [_HOW_TO_GET[name] for name in programs if shutil.which(name) is None]
    if missing:
        raise InputError(*(Finding("missing-program", Severity.ERROR, text) for text in missing))


def go_build(module: Path, binary: Path, *options: str) -> None:
    built = subprocess.run(
        ["go", "build", "-buildvcs=false", "-ldflags=-s -w", *options, "-o", str(binary), "."],
        cwd=module.resolve(),
        env=os.environ | {"GOWORK": "off"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if built.returncode:
        said = [line for line in built.stderr.splitlines() if "go: downloading" not in line]
        opening = unusable("build", "`go build` failed.", str(module)).findings
        raise InputError(*opening, *(Finding("build", Severity.NOTE, x.strip()) for x in said[:20]))
