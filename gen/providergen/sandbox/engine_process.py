"""Builds and runs templates/go/caller.go, which makes every call through the engine."""

import json
import subprocess
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib.resources import as_file, files
from pathlib import Path
from queue import SimpleQueue
from tempfile import TemporaryDirectory
from typing import Any

from providergen import progress
from providergen.findings import unusable
from providergen.model import Provider, Resource
from providergen.sandbox import toolchain
from providergen.sandbox.descriptions import description, provider_description


class EngineProcess:
    """One process for all threads, so that they share the rate and take turns on a parent. Each
    thread asks on a channel of its own."""

    def __init__(self, program: Path, provider: Provider, endpoint: str, rate: float) -> None:
        self.endpoint = endpoint
        names = {name for auth in provider.auth for name in auth.attributes}
        self.variables = [var for name, var in provider.environment.items() if name in names]
        """Those that hold credentials."""
        self.has_had_a_success = False
        self._program = program
        self._settings = {
            "Provider": provider_description(provider),
            "Endpoint": endpoint,
            "Rate": rate,
        }
        self._lock = threading.Lock()
        self._process: subprocess.Popen[str] | None = None
        self._answers: dict[int, SimpleQueue[Any]] = {}
        self._described: dict[int, Resource] = {}
        self._closed: set[int] = set()

    def ask(self, channel: int, resource: Resource, request: dict[str, Any]) -> Any:
        with self._lock:
            if channel in self._closed:
                raise _stopped()
            process = self._process or self._start()
            is_known = self._described.get(channel) is resource
            self._described[channel] = resource
            answers = self._answers.setdefault(channel, SimpleQueue())
            known = {"Channel": channel, "Description": None if is_known else description(resource)}
            print(json.dumps(request | known), file=process.stdin, flush=True)
        answer = answers.get()
        if answer is None:
            raise _stopped()
        return answer

    def stop(self, closing: Iterable[int] = ()) -> None:
        """Cuts short every step. A later request starts it again, unless its channel is among
        those that are `closing`."""
        with self._lock:
            process, self._process = self._process, None
            self._closed.update(closing)
            if process and process.stdin:
                process.kill()
                process.wait()
                with suppress(BrokenPipeError):
                    process.stdin.close()

    def _start(self) -> "subprocess.Popen[str]":
        # A terminal's interrupt must not reach it, since the clean-up comes after that.
        process = self._process = subprocess.Popen(
            [self._program],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            start_new_session=True,
        )
        self._answers, self._described = {}, {}
        threading.Thread(target=_deliver, args=(process, self._answers), daemon=True).start()
        print(json.dumps(self._settings), file=process.stdin)
        return process


def _deliver(process: "subprocess.Popen[str]", channels: dict[int, "SimpleQueue[Any]"]) -> None:
    assert process.stdout
    with process.stdout, suppress(json.JSONDecodeError):
        for line in process.stdout:
            answer = json.loads(line)
            channels[answer["channel"]].put(answer)
    for answers in list(channels.values()):
        answers.put(None)


def _stopped() -> Exception:
    return unusable("caller", "the program that makes the calls has stopped.")


@contextmanager
def running_engine(provider: Provider, endpoint: str, rate: float) -> Iterator[EngineProcess]:
    """Credentials come from the provider's own variables. No other origin is ever called."""
    with TemporaryDirectory(prefix="providergen-") as folder:
        engine = EngineProcess(_built(Path(folder)), provider, endpoint, rate)
        try:
            yield engine
        finally:
            engine.stop()


def _built(folder: Path) -> Path:
    toolchain.require("go")
    program = folder / "caller.exe"
    with progress.doing("Building the engine"), as_file(files("providergen.templates")) as home:
        toolchain.go_build(home / "go", program)
    return program
