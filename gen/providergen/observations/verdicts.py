"""Whether a resource got through its life cycle when it was probed."""

from enum import StrEnum

from pydantic import BaseModel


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


class ProbeVerdict(BaseModel, extra="forbid", frozen=True, defer_build=True):
    result: ProbeResult
    step: Step | None = None
    """Where it fails."""
    attributes: tuple[str, ...] = ()
    """Those that do not work."""
    digest: str = ""
    """Of what the spec and the config said about it, if the probe ran to its end."""

    @property
    def works(self) -> bool:
        return self.result in (ProbeResult.WORKS, ProbeResult.WORKS_EXCEPT)
