"""What `observe` learnt."""

from collections.abc import Iterator

from providergen.config.observations import Departure
from providergen.findings import printable
from providergen.model import walk
from providergen.report.phrases import counted, decision
from providergen.traffic.departures import HIDDEN
from providergen.traffic.observing import Observed

_HEADINGS = {
    Departure.UNDECLARED: "Fields that the API returns and the spec lacks",
    Departure.OUTSIDE_ENUM: "Values outside the spec's enum",
    Departure.WRONG_TYPE: "Values of another type than the spec's",
    Departure.MISSING: "Fields that the spec requires and the API left out",
}


def observed_report(seen: Observed, out: str) -> str:
    failed = f"; {seen.failed:,} of those failed, and show nothing" if seen.failed else ""
    opening = f"{seen.matched:,} of {counted(seen.calls, 'call')} matched the spec{failed}."
    if seen.resources:
        opening += f"\nResources seen: {', '.join(seen.resources)}."
    else:
        opening += "\nNo resource was created or changed in the recording, so no flag was learnt."
    sections = {
        "Decisions that change": list(_corrections(seen)),
        "Worth a look in the config": [str(f) for f in seen.findings if f.resource],
        **{heading: list(_departures(seen, kind)) for kind, heading in _HEADINGS.items()},
    }
    closing = f"Wrote {printable(out)}."
    if not seen.is_named:
        closing += " To use it, name it under `observations` in the config."
    listed = ("\n  ".join([f"{title}:", *lines]) for title, lines in sections.items() if lines)
    return "\n\n".join([opening, *listed, closing])


def _corrections(seen: Observed) -> Iterator[str]:
    before = {r.name: dict(walk(r.attributes)) for r in seen.before.resources}
    for resource in seen.after.resources:
        for path, new in walk(resource.attributes):
            old = before.get(resource.name, {}).get(path, new)
            is_input = old.flag.is_settable and new.flag.is_settable
            for about in ("flag", "replace") if is_input else ("flag",):
                was, now = decision(old, about), decision(new, about)
                if was != now:
                    yield f"{resource.name}.{path}: {was} -> {now}"


def _departures(seen: Observed, kind: Departure) -> Iterator[str]:
    for operation, paths in sorted(seen.departures.items()):
        names = [".".join(path) or "the body" for path in sorted(paths) if kind in paths[path]]
        if names:
            hidden = any(name.endswith(HIDDEN) for name in names)
            note = f" ({HIDDEN} stands for names that may be data)" if hidden else ""
            yield printable(f"{operation}: {', '.join(names)}{note}")
