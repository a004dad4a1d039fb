"""What `--fail-on` means."""

from collections.abc import Iterable

from providergen.findings import Severity


def fails(severities: Iterable[Severity], level: str) -> bool:
    """Whether any is at least as grave as `level`, which is a severity or `never`."""
    order: list[str] = list(Severity)
    return level != "never" and any(
        order.index(severity) <= order.index(level) for severity in severities
    )
