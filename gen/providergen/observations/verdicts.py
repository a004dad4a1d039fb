"""Whether a resource got through its life cycle when it was probed."""

from enum import StrEnum

from pydantic import BaseModel, JsonValue


class Step(StrEnum):
    """Of a resource's life cycle, in order."""

    CREATE = "create"
    DATA = "data"
    UPDATE = "update"
    DRIFT = "drift"
    REMOVE = "remove"
    IMPORT = "import"
    DESTROY = "destroy"
    GONE = "gone"


class ProbeResult(StrEnum):
    WORKS = "works"
    WORKS_EXCEPT = "works_except"
    FAILS = "fails"
    UNTRIED = "untried"


class StoredSupplier(BaseModel, extra="forbid", frozen=True, defer_build=True):
    """Another resource, whose object was created first."""

    create: str
    fills: dict[str, str]
    """Each input that it fills, with its own attribute that has the value."""
    switched_on: bool = False


class InputForm(BaseModel, extra="forbid", frozen=True, defer_build=True):
    """What an input's value must be like. With none of these, any made-up value will do."""

    value: JsonValue = None
    """A switch, or one of the spec's choices or examples."""
    text: str = ""
    """Such as `https://{name}.invalid/`."""
    keys: tuple[str, ...] = ()


class FirstCreate(BaseModel, extra="forbid", frozen=True, defer_build=True):
    suppliers: tuple[StoredSupplier, ...] = ()
    inputs: dict[str, InputForm] = {}
    """Those that it sent, by path, besides the samples and what the suppliers fill."""


class ProbeVerdict(BaseModel, extra="forbid", frozen=True, defer_build=True):
    result: ProbeResult
    step: Step | None = None
    """Where it fails."""
    attributes: tuple[str, ...] = ()
    """Those that do not work."""
    digest: str = ""
    """Of what the spec and the config said about it, if the probe ran to its end."""
    first_create: FirstCreate | None = None

    @property
    def works(self) -> bool:
        return self.result in (ProbeResult.WORKS, ProbeResult.WORKS_EXCEPT)
