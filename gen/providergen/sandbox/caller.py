"""The steps that the engine can be asked for, and what it answers."""

import json
import time
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NamedTuple

from providergen.findings import InputError, unusable
from providergen.model import Resource
from providergen.sandbox.descriptions import with_json
from providergen.sandbox.engine_process import EngineProcess
from providergen.values.samples.nesting import Values

# Enough to wait for a slow create, or to page through a long list.
CALLS_IN_A_STEP = 300
SECONDS_IN_A_STEP = 20 * 60
# The probe shortens the wait for a read, but an object that outlasts its delete ends it.
_SECONDS_TO_DISAPPEAR = 15
# The API is down or busy, whatever it is sent.
PASSING = (0, 429, 502, 503, 504)
_PAUSES = (0.5, 2, 5)
_CHANNELS = count()


class Unreachable(InputError):
    """No connection to the endpoint could be made, so nothing has been sent."""


class Exchange(NamedTuple):
    method: str
    path: str
    status: int
    """0 if there was no answer."""
    body: Any
    location: str = ""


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
    memory: dict[str, Any] = field(default_factory=dict)
    """What a provider would store beside the state."""
    changes: list[str] = field(default_factory=list)
    """For `plan`, the top-level attributes that an apply would change."""
    replaces: list[str] = field(default_factory=list)

    @property
    def writes(self) -> list[Exchange]:
        return [exchange for exchange in self.exchanges if exchange.method != "GET"]

    @property
    def write(self) -> Exchange | None:
        """The last one."""
        return self.writes[-1] if self.writes else None


class Caller:
    """For one thread."""

    def __init__(self, engine: EngineProcess) -> None:
        self.engine, self.channel = engine, next(_CHANNELS)
        self.calls = 0
        self.deletes = 0
        self.failures = 0
        """How many calls got an answer that may say nothing about the request."""
        self.was_told_to_wait = False
        self.is_urgent = False

    def create(self, resource: Resource, values: Values) -> Reply:
        """Sends the create once, and does not check that it took effect."""
        return self._step("create", resource, values)

    def read(self, resource: Resource, identity: Values) -> Reply:
        return self._patiently("read", resource, identity)

    def list_all(self, resource: Resource, parameters: Values) -> Reply:
        """Its `state` and `wire` have one element for each item."""
        return self._patiently("list", resource, parameters)

    def update(self, resource: Resource, planned: Values, prior: Values) -> Reply:
        """Sends the change once, and does not check that it took effect."""
        return self._step("update", resource, planned, Reply(prior))

    def find(self, resource: Resource, values: Values) -> Reply:
        """The listed objects that agree with the values on `match_by`."""
        return self._step("find", resource, values)

    # The rest are a provider's own steps. `stored` is the reply to the step before.

    def plan(self, resource: Resource, config: Values, stored: Reply) -> Reply:
        return self._step("plan", resource, config, stored)

    def apply(self, resource: Resource, config: Values, stored: Reply | None) -> Reply:
        return self._step("apply", resource, config, stored)

    def refresh(self, resource: Resource, stored: Reply) -> Reply:
        return self._step("refresh", resource, None, stored)

    def imported(self, resource: Resource, stored: Reply) -> Reply:
        return self._step("import", resource, None, stored)

    def delete(self, resource: Resource, state: Values, memory: Any = None) -> Reply:
        stored = Reply(state, memory=memory or {})
        self.deletes += 1
        return self._step("delete", resource, None, stored, lag=_SECONDS_TO_DISAPPEAR)

    def _patiently(self, step: str, resource: Resource, values: Values) -> Reply:
        reply = self._step(step, resource, values)
        for pause in _PAUSES:
            if not reply.exchanges or reply.exchanges[-1].status not in PASSING:
                break
            time.sleep(pause)
            reply = self._step(step, resource, values)
        return reply

    def _step(
        self, step: str, resource: Resource, values: Any, stored: Reply | None = None, lag: int = 0
    ) -> Reply:
        stored = stored or Reply()
        request = {
            "Step": step,
            "Name": resource.name,
            "Values": with_json(resource.attributes, values, json.dumps),
            "Prior": with_json(resource.attributes, stored.state, json.dumps),
            "Memory": stored.memory,
            "LagSeconds": lag,
            "Calls": CALLS_IN_A_STEP,
            "Seconds": SECONDS_IN_A_STEP,
            "IsUrgent": self.is_urgent,
        }
        try:
            answer = self._ask(resource, request)
        except BaseException:
            # Its answer would be taken for that of the next request.
            self.engine.stop()
            raise
        why = answer["unreachable"]
        if why:
            message = f"cannot connect to {self.engine.endpoint}: {why}. Nothing was sent."
            raise Unreachable(*unusable("unreachable", message).findings)
        exchanges = [Exchange(**exchange) for exchange in answer["exchanges"]]
        self.calls += len(exchanges)
        self.engine.has_had_a_success |= any(e.status // 100 == 2 for e in exchanges)
        self.failures += sum(e.status in (0, 401, 403, 429) or e.status >= 500 for e in exchanges)
        is_busy = any(e.status in PASSING for e in exchanges)
        self.was_told_to_wait |= is_busy and bool(answer["error"])
        return Reply(
            state=with_json(resource.attributes, answer["state"], json.loads),
            wire=answer["wire"],
            error=answer["error"],
            is_gone=answer["is_gone"],
            exchanges=exchanges,
            memory=answer["memory"],
            changes=answer["changes"] or [],
            replaces=answer["replaces"] or [],
        )

    def _ask(self, resource: Resource, request: dict[str, Any]) -> Any:
        return self.engine.ask(self.channel, resource, request)
