"""What a run is about to create, and what it has left."""

from providergen.findings import Finding
from providergen.report.phrases import counted
from providergen.sandbox.cleanup import left
from providergen.sandbox.journal import Journal
from providergen.sandbox.plan import Plan
from providergen.traffic.report.learnt import listed


def intentions(plan: Plan, journal: Journal, is_cleaning: bool) -> list[str]:
    lines = [f"{e.resource}: deletes what an earlier run left ({e})" for e in journal.entries]
    if is_cleaning:
        return lines
    for name in (*plan.parents, *plan.order):
        note = ", only as a parent" if name in plan.parents else ""
        if not plan.resources[name].operations["delete"]:
            note += ". It has no delete, so what is created will stay"
        lines.append(f"{name}: {plan.create_of(name)}{note}")
    return lines


def dry_run(warning: str, intended: list[str], plan: Plan, is_cleaning: bool) -> str:
    if is_cleaning:
        return warning if intended else "Nothing is left to delete."
    opening = warning if intended else "There is no resource to try."
    return "\n\n".join([opening, *listed(skipped_section(plan))])


def skipped_section(plan: Plan) -> dict[str, list[str]]:
    lines = [f"{name}: {why}." for name, why in plan.skipped.items()]
    return {
        "Skipped, unless --resource names them": lines,
        "Unchanged since they worked, so skipped without --again": (
            [", ".join(plan.settled)] if plan.settled else []
        ),
    }


def cleaned(count: int) -> str:
    return f"Cleared {counted(count, 'object')} of an earlier run."


def interrupted(journal: Journal) -> list[Finding]:
    return [left(entry, "run again with --clean", journal) for entry in journal.entries]
