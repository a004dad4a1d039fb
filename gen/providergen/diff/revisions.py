"""Files as they were at a git revision, without touching the working tree or the index."""

import os
import subprocess
from pathlib import Path

from providergen.findings import InputError, unusable


class Revision:
    """`typed` is REVISION:PATH. As in git, PATH starts at the top unless it begins with `./`."""

    def __init__(self, typed: str, scratch: Path) -> None:
        self._typed, self._scratch = typed, scratch
        self.name, _, path = typed.partition(":")
        self.folder = scratch / "tree"
        top, prefix = self._git("rev-parse", "--show-toplevel", "--show-prefix").split("\n")[:2]
        is_relative = path.partition("/")[0] in (".", "..")
        self._top, self.path = top, os.path.normpath(prefix + path if is_relative else path)
        if Path(self.path).is_absolute() or Path(self.path).parts[:1] == ("..",):
            raise self._error("the path must be a relative one inside the repository.")
        try:
            tree = self._git("rev-parse", "--verify", "--end-of-options", f"{self.name}^{{tree}}")
        except InputError as error:
            cause = f'there is no such file, and git has no revision "{self.name}".'
            raise self._error(f"{cause} In a shallow clone, fetch it first.") from error
        self._git("-C", top, "read-tree", tree.strip())

    def check_out(self, everything: bool) -> Path:
        """The path alone, or with all the files that a spec there could refer to."""
        listed = self._git("-C", self._top, "ls-files", "-z", "--", self.path)
        if not listed:
            raise self._error(f'"{self.name}" has no file or folder "{self.path}".')
        which = ["--all"] if everything else ["-z", "--stdin"]
        prefix = f"--prefix={self.folder.as_posix()}/"
        self._git("-C", self._top, "checkout-index", "--force", prefix, *which, stdin=listed)
        return self.folder / self.path

    def version_of(self, file: str) -> Path:
        """Another file of the working tree as it was, with all that it could refer to."""
        path = Path(file).resolve()
        if not path.is_relative_to(self._top):
            return path
        self.check_out(everything=True)
        return self.folder / path.relative_to(self._top)

    def _git(self, *arguments: str, stdin: str = "") -> str:
        own = {"GIT_INDEX_FILE": str(self._scratch / "index"), "GIT_LITERAL_PATHSPECS": "1"}
        try:
            done = subprocess.run(
                ["git", *arguments],
                input=os.fsencode(stdin),
                capture_output=True,
                env=os.environ | own,
            )
        except OSError as error:
            raise self._error(f"there is no such file, and git cannot run: {error}.") from error
        if done.returncode:
            said = os.fsdecode(done.stderr).strip().partition("\n")[0].removeprefix("fatal: ")
            raise self._error(f"there is no such file, and git says: {said}")
        return os.fsdecode(done.stdout)

    def _error(self, message: str) -> InputError:
        return unusable("revision", message, self._typed)
