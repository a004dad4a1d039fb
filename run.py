"""Runs a command in this clone's own environment, which it first sets up. It needs only Python.

python3 run.py providergen ARGUMENTS    the generator
python3 run.py nox ARGUMENTS            the checks, or any other tool of the `dev` extra
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".tools/venv"
SCRIPTS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")


def set_up(with_dev_tools: bool) -> None:
    """Installs again only after pyproject.toml has changed."""
    stamp = ENVIRONMENT / "installed.txt"
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    project = ".[dev]" if with_dev_tools else "."
    if stamp.exists() and stamp.read_text() in (f"{digest} {project}", f"{digest} .[dev]"):
        return
    print(f"Installing providergen into {ENVIRONMENT}", file=sys.stderr)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    options = "--quiet", "--disable-pip-version-check", "--no-compile", "--editable", project
    if subprocess.call([SCRIPTS / "python", "-m", "pip", "install", *options], cwd=ROOT):
        sys.exit("pip could not install it.")
    stamp.write_text(f"{digest} {project}")


def main(arguments: list[str]) -> None:
    if not arguments or arguments[0].startswith("-"):
        sys.exit(__doc__)
    name, *rest = arguments
    set_up(with_dev_tools=name != "providergen")
    os.environ["PATH"] = f"{SCRIPTS}{os.pathsep}{os.environ.get('PATH', '')}"
    program = shutil.which(name)
    if program is None:
        sys.exit(f"There is no program named {name}.")
    if os.name == "nt":
        sys.exit(subprocess.call([program, *rest]))
    # So that Ctrl-C reaches only the command, which may have objects to clean up.
    os.execv(program, [program, *rest])


if __name__ == "__main__":
    main(sys.argv[1:])
