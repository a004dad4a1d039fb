"""The command as a real process, on a terminal, a pipe and a full disk."""

import json
import os
import pty
import signal
import subprocess
import sys
from contextlib import suppress

import jsonschema
import pytest

from conftest import ROOT
from providergen.document import read

COMMAND = [sys.executable, "-m", "providergen"]
EXAMPLE = ROOT / "specs/example/spec.yaml"


def on_terminal(*arguments, **environment):
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | environment
    with subprocess.Popen([*COMMAND, *arguments], stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        shown = b""
        with suppress(OSError):
            while chunk := os.read(ours, 65536):
                shown += chunk
    os.close(ours)
    return shown.decode()


def test_a_terminal_gets_progress_and_colour_and_a_pipe_neither(tmp_path):
    arguments = ["generate", EXAMPLE, "-o", tmp_path, "--target", "listing"]
    shown = on_terminal(*arguments)
    assert "Inferring router (3 of 4)" in shown
    assert "\r\x1b[K\x1b[33mwarning" in shown
    piped = subprocess.run([*COMMAND, *arguments], capture_output=True, text=True)
    assert "warning" in piped.stderr
    assert "\x1b" not in piped.stderr + piped.stdout
    assert "Inferring" not in piped.stderr + piped.stdout


def test_no_color_is_honoured():
    shown = on_terminal("generate", "absent.yaml", NO_COLOR="1")
    assert "error: absent.yaml" in shown
    assert "\x1b[31m" not in shown


def test_a_closed_pipe_ends_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    run = subprocess.run([*COMMAND, "schema"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (run.returncode, run.stderr) == (1, b"")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_full_disk_under_standard_output_gives_one_message(unbuffered):
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    with open("/dev/full", "w") as full:  # noqa: PTH123
        run = subprocess.run(
            [*COMMAND, "schema"], stdout=full, stderr=subprocess.PIPE, env=environment
        )
    assert (run.returncode, run.stderr) == (2, b"error: No space left on device.\n")


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_a_console_that_is_not_utf_8_gets_output(tmp_path, encoding):
    run = subprocess.run(
        [*COMMAND, "generate", EXAMPLE, "--target", "listing", "-o", tmp_path / "出力"],
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": encoding},
    )
    assert run.returncode == 0, run.stderr
    assert b"1 file" in run.stdout


def test_running_out_of_memory_gives_one_message(cli, monkeypatch):
    monkeypatch.setattr("providergen.pipeline.build", lambda *_, **__: bytes(sys.maxsize // 2))
    result = cli("generate", "spec.yaml")
    assert result.exit_code == 2
    assert result.stderr == "error: not enough memory for this input.\n"


@pytest.mark.parametrize(
    ("number", "message"), [(signal.SIGINT, b"Interrupted.\n"), (signal.SIGTERM, b"")]
)
def test_a_signal_ends_it_cleanly(tmp_path, number, message):
    os.mkfifo(spec := tmp_path / "spec.yaml")
    with subprocess.Popen(
        [*COMMAND, "generate", spec, "-o", tmp_path / "out"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        # Opening the pipe returns once the command is reading it.
        with spec.open("w"):
            process.send_signal(number)
        assert (process.stderr.read(), process.wait()) == (message, 128 + number)
    assert not (tmp_path / "out").exists()


def test_the_shell_can_complete_commands_and_options():
    def completions(words):
        asked = {"COMP_WORDS": words, "COMP_CWORD": str(words.count(" "))}
        environment = os.environ | asked | {"_PROVIDERGEN_COMPLETE": "bash_complete"}
        return subprocess.run(COMMAND, env=environment, capture_output=True, text=True).stdout

    assert completions("providergen gen") == "plain,generate\n"
    assert completions("providergen generate --str") == "plain,--strict\n"


def test_help_imports_nothing_slow():
    run = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "--help"], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"networkx", "jinja2", "pydantic", "yaml", "httpx"}


def test_the_json_schema_accepts_our_configs_and_refuses_a_typo(cli):
    validator = jsonschema.Draft202012Validator(json.loads(cli("schema").stdout))
    configs = sorted(ROOT.glob("specs/**/config.yaml"))
    assert len(configs) > 5
    for config in configs:
        validator.validate(read(config).data)
    assert not validator.is_valid({"resources": {"a": {"schema": {"ignore": []}}}})
