"""What `probe` is about to do, and what it learnt."""

from providergen.findings import Finding
from providergen.model import Model, walk
from providergen.probe.cleanup import left
from providergen.probe.journal import Journal
from providergen.probe.running import Outcome, Plan
from providergen.report.phrases import counted
from providergen.traffic.report.learnt import closing, learnt_sections, listed
from providergen.traffic.store import Store

_MOST_NAMED = 12


def intentions(plan: Plan | None, journal: Journal) -> list[str]:
    lines = [f"{e.resource}: deletes what an earlier run left ({e})" for e in journal.entries]
    for name in (*plan.parents, *plan.order) if plan else ():
        assert plan
        note = ", only as a parent" if name in plan.parents else ""
        if not plan.resources[name].operations["delete"]:
            note += ". It has no delete, so what is created will stay"
        lines.append(f"{name}: {plan.create_of(name)}{note}")
    return lines


def dry_run(warning: str, intended: list[str], plan: Plan, is_cleaning: bool) -> str:
    if is_cleaning:
        return warning if intended else "Nothing is left to delete."
    opening = warning if intended else "There is no resource to try."
    return "\n\n".join([opening, *listed({_SKIPPED: _skipped(plan)})])


def cleaned(count: int) -> str:
    return f"Cleared {counted(count, 'object')} of an earlier run."


def interrupted(journal: Journal) -> list[Finding]:
    return [left(entry, "run again with --clean", journal) for entry in journal.entries]


def progress_line(outcome: Outcome) -> str:
    ending = "stopped after " if outcome.fault else ""
    return f"{outcome.name}: {ending}{counted(outcome.calls, 'call')} in {outcome.seconds:.1f} s"


_SKIPPED = "Skipped, unless --resource names them"


def report(plan: Plan, store: Store, outcomes: list[Outcome]) -> str:
    after, done = store.model(plan.api, plan.config), [o for o in outcomes if not o.fault]
    calls = counted(sum(outcome.calls for outcome in outcomes), "call")
    opening = (
        f"Probed {len(done)} of {counted(len(outcomes), 'resource')} in {calls}. "
        f"Guessed flags: {_guesses(plan.model):,} before, {_guesses(after):,} now."
    )
    sections = learnt_sections(plan.model, after, store) | {
        "Could not be probed": [f"{o.name}: {o.fault}." for o in outcomes if o.fault],
        "Not settled": [f"{o.name}: {remark}." for o in outcomes for remark in o.remarks],
        "Give these a `sample` in their overrides, with a value that the API takes": [
            f"{o.name}: {_some(o.samples)}" for o in outcomes if o.samples
        ],
        _SKIPPED: _skipped(plan),
    }
    ending = closing(store, plan.config) if store.records else "Nothing was written."
    return "\n\n".join([opening, *listed(sections), ending])


def _some(names: list[str]) -> str:
    more = f", and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more


def _skipped(plan: Plan) -> list[str]:
    return [f"{name}: {why}." for name, why in plan.skipped.items()]


def _guesses(model: Model) -> int:
    return sum("flag" in a.guesses for r in model.resources for _, a in walk(r.attributes))
