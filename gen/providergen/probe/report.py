"""What `probe` learnt."""

from providergen.model import Model, walk
from providergen.probe.outcomes import Outcome
from providergen.report.phrases import counted
from providergen.sandbox.plan import Plan
from providergen.sandbox.report import skipped_section
from providergen.traffic.report.learnt import closing, learnt_sections, listed
from providergen.traffic.store import Store

_MOST_NAMED = 12


def progress_line(outcome: Outcome) -> str:
    ending = "stopped after " if outcome.fault else ""
    return f"{outcome.name}: {ending}{counted(outcome.calls, 'call')} in {outcome.seconds:.1f} s"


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
        **skipped_section(plan),
    }
    ending = closing(store, plan.config) if store.records else "Nothing was written."
    return "\n\n".join([opening, *listed(sections), ending])


def _some(names: list[str]) -> str:
    more = f", and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more


def _guesses(model: Model) -> int:
    return sum("flag" in a.guesses for r in model.resources for _, a in walk(r.attributes))
