"""Builds and drives templates/go/caller.go, which makes every call through the engine."""

import json
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.resources import as_file, files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from providergen import progress
from providergen.findings import InputError, unusable
from providergen.model import Provider, Resource
from providergen.sandbox import toolchain
from providergen.sandbox.descriptions import description, provider_description, with_json
from providergen.values.samples.nesting import Values

USUAL_RATE = 20.0
# Enough to wait for a slow create, or to page through a long list.
CALLS_IN_A_STEP = 300
_SECONDS_IN_A_STEP = 20 * 60
# The API is down or busy, whatever it is sent.
PASSING, _PAUSES = (0, 429, 502, 503, 504), (0.5, 2, 5)


class Unreachable(InputError):
    """No connection to the endpoint could be made, so nothing has been sent."""


class Exchange(NamedTuple):
    method: str
    path: str
    status: int
    """0 if there was no answer."""
    body: Any


@dataclass(frozen=True, repr=False)
class Reply:
    state: Any = None
    """By the attributes' names. For `find`, a list of identities."""
    wire: Any = None
    """For `read`, the object as the API wrote it."""
    error: str = ""
    """It may quote values, though no credential."""
    is_gone: bool = False
    exchanges: list[Exchange] = field(default_factory=list)

    @property
    def write(self) -> Exchange | None:
        """The last call that was not a GET."""
        return next((each for each in self.exchanges[::-1] if each.method != "GET"), None)


class Caller:
    def __init__(self, program: Path, settings: dict[str, Any], variables: list[str]) -> None:
        self.calls = 0
        self.failures = 0
        """How many calls got an answer that may say nothing about the request."""
        self.variables = variables
        """Those that hold credentials."""
        self._program, self._settings = program, settings
        self._process: subprocess.Popen[str] | None = None
        self._described: Resource | None = None

    def create(self, resource: Resource, values: Values) -> Reply:
        return self._step("create", resource, values)

    def read(self, resource: Resource, identity: Values) -> Reply:
        return self._patiently("read", resource, identity)

    def list_all(self, resource: Resource, parameters: Values) -> Reply:
        """Its `state` and `wire` have one element for each item."""
        return self._patiently("list", resource, parameters)

    def update(self, resource: Resource, planned: Values, prior: Values) -> Reply:
        """Sends the change once, and does not check that it took effect."""
        return self._step("update", resource, planned, prior)

    def delete(self, resource: Resource, identity: Values) -> Reply:
        return self._step("delete", resource, identity)

    def find(self, resource: Resource, values: Values) -> Reply:
        """The listed objects that agree with the values on `match_by`."""
        return self._step("find", resource, values)

    def stop(self) -> None:
        process = self._process
        if process:
            self._process = self._described = None
            process.kill()
            process.communicate()

    def _patiently(self, step: str, resource: Resource, values: Values) -> Reply:
        reply = self._step(step, resource, values)
        for pause in _PAUSES:
            if not reply.exchanges or reply.exchanges[-1].status not in PASSING:
                break
            time.sleep(pause)
            reply = self._step(step, resource, values)
        return reply

    def _step(self, step: str, resource: Resource, values: Values, prior: Any = None) -> Reply:
        request = {
            "Step": step,
            "Name": resource.name,
            "Description": None if resource is self._described else description(resource),
            "Values": with_json(resource.attributes, values, json.dumps),
            "Prior": with_json(resource.attributes, prior, json.dumps),
            "Calls": CALLS_IN_A_STEP,
            "Seconds": _SECONDS_IN_A_STEP,
        }
        try:
            answer = self._ask(request)
        except BaseException:
            # Its answer would be taken for that of the next request.
            self.stop()
            raise
        why = answer["unreachable"]
        if why:
            message = f"cannot connect to {self._settings['Endpoint']}: {why}. Nothing was sent."
            raise Unreachable(*unusable("unreachable", message).findings)
        self._described = resource
        exchanges = [Exchange(**each) for each in answer["exchanges"]]
        self.calls += len(exchanges)
        self.failures += sum(e.status in (0, 401, 403, 429) or e.status >= 500 for e in exchanges)
        state = with_json(resource.attributes, answer["state"], json.loads)
        return Reply(state, answer["wire"], answer["error"], answer["is_gone"], exchanges)

    def _ask(self, request: dict[str, Any]) -> Any:
        lines = [request] if self._process else [self._settings, request]
        # A terminal's interrupt must not reach it, since the clean-up comes after that.
        process = self._process = self._process or subprocess.Popen(
            [self._program],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            start_new_session=True,
        )
        assert process.stdin and process.stdout
        print(*map(json.dumps, lines), sep="\n", file=process.stdin, flush=True)
        line = process.stdout.readline()
        if not line:
            raise unusable("caller", "the program that makes the calls has stopped.")
        return json.loads(line)


@contextmanager
def calling(provider: Provider, endpoint: str, rate: float = USUAL_RATE) -> Iterator[Caller]:
    """Credentials come from the provider's own variables. No other origin is ever called."""
    with TemporaryDirectory(prefix="providergen-") as folder:
        settings = {"Provider": provider_description(provider), "Endpoint": endpoint, "Rate": rate}
        names = {name for auth in provider.auth for name in auth.attributes}
        variables = [variable for name, variable in provider.environment.items() if name in names]
        caller = Caller(_built(Path(folder)), settings, variables)
        try:
            yield caller
        finally:
            caller.stop()


def _built(folder: Path) -> Path:
    toolchain.require("go")
    program = folder / "caller.exe"
    with progress.doing("Building the engine"), as_file(files("providergen.templates")) as home:
        toolchain.go_build(home / "go", program)
    return program
