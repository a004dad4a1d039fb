"""A page's `console` blocks: commands after `$ `, continued after `> `, and their output."""

import os
import re
import socket
import subprocess
import sysconfig

_END = "--- the end of a command, with status"
_COMMAND = re.compile(r"^\$ (.*\n(?:>(?: .*)?\n)*)((?:(?!\$ ).*\n)*)", re.MULTILINE)


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)


def commands(text):
    """Each command, with the output that the page shows."""
    found = [pair for block in blocks(text, "console") for pair in _COMMAND.findall(block)]
    return [(re.sub(r"(?m)^> ?", "", command), shown) for command, shown in found]


def bash(script, folder, *options, scripts=None):
    path = os.pathsep.join([str(scripts or sysconfig.get_path("scripts")), os.environ["PATH"]])
    flags = f"{os.environ.get('GOFLAGS', '')} -buildvcs=false"
    environment = os.environ | {"PATH": path, "GOFLAGS": flags}
    for role in ("AUTHOR", "COMMITTER"):
        environment |= {f"GIT_{role}_NAME": "test", f"GIT_{role}_EMAIL": "test@example.com"}
    # A server that a page starts in the background ends with it.
    script = f"trap 'kill $(jobs -p) 2>/dev/null || true' EXIT\n{script}"
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run(
        ["bash", *options, "-c", script], cwd=folder, env=environment, text=True, **streams
    )


def outputs(text, folder, scripts=None):
    """What each command prints and its exit status, when one shell runs them all."""
    script = "".join(f"{command}echo {_END} $?\n" for command, _ in commands(text))
    found = re.findall(rf"(?s)(.*?){_END} (\d+)\n", bash(script, folder, scripts=scripts).stdout)
    return [(printed, int(status)) for printed, status in found]


def check(page, folder, scripts=None):
    with socket.create_server(("127.0.0.1", 0)) as free:
        text = page.read_text(encoding="utf-8").replace("8080", str(free.getsockname()[1]))
    results = outputs(text, folder, scripts)
    for (command, shown), (printed, status) in zip(commands(text), results, strict=True):
        assert status in (0, 1) and fits(shown, printed), f"{command}{printed}status {status}"


def fits(shown, printed):
    """A line of `...` stands for any lines, and `...` inside a line for any text."""
    lines = (
        r"(?:.*\n)*" if line.strip() == "..." else re.escape(line).replace(r"\.\.\.", ".*") + "\n"
        for line in shown.splitlines()
    )
    return bool(re.fullmatch("".join(lines), printed))
