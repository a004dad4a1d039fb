"""What `observe` learnt."""

from collections.abc import Iterator

from providergen.findings import printable
from providergen.observations.records import Departure
from providergen.report.phrases import counted
from providergen.traffic.departures import HIDDEN
from providergen.traffic.observing import ObserveResult
from providergen.traffic.report.learnt import closing, learnt_sections, listed

_HEADINGS = {
    Departure.UNDECLARED: "Fields that the API returns and the spec lacks",
    Departure.OUTSIDE_ENUM: "Values outside the spec's enum",
    Departure.WRONG_TYPE: "Values of another type than the spec's",
    Departure.MISSING: "Fields that the spec requires and the API left out",
}


def observed_report(seen: ObserveResult) -> str:
    failed = f"; {seen.failed:,} of those failed" if seen.failed else ""
    opening = f"{seen.matched:,} of {counted(seen.calls, 'call')} matched the spec{failed}."
    if seen.resources:
        opening += f"\nResources seen: {', '.join(seen.resources)}."
    else:
        opening += "\nNo resource was created or changed in the recording, so no flag was learnt."
    sections = {
        **learnt_sections(seen.before, seen.after, seen.store),
        "Worth a look in the config": [str(f) for f in seen.findings if f.resource],
        **{heading: list(_departures(seen, kind)) for kind, heading in _HEADINGS.items()},
    }
    return "\n\n".join([opening, *listed(sections), closing(seen.store, seen.config)])


def _departures(seen: ObserveResult, kind: Departure) -> Iterator[str]:
    for operation, paths in sorted(seen.departures.items()):
        names = [".".join(path) or "the body" for path in sorted(paths) if kind in paths[path]]
        if names:
            hidden = any(name.endswith(HIDDEN) for name in names)
            note = f" ({HIDDEN} stands for names that may be data)" if hidden else ""
            yield printable(f"{operation}: {', '.join(names)}{note}")
