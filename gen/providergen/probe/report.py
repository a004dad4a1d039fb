"""What `probe` learnt."""

from providergen.model import Model, walk
from providergen.observations.verdicts import ProbeResult
from providergen.probe.outcomes import Outcome
from providergen.report.phrases import counted
from providergen.sandbox.plan import Plan
from providergen.sandbox.report import skipped_section
from providergen.traffic.report.learnt import closing, learnt_sections, listed
from providergen.traffic.store import Store

_MOST_NAMED = 12


def progress_line(outcome: Outcome) -> str:
    ending = "stopped after " if outcome.is_stopped else ""
    return f"{outcome.name}: {ending}{counted(outcome.calls, 'call')} in {outcome.seconds:.1f} s"


def report(plan: Plan, store: Store, outcomes: list[Outcome]) -> str:
    outcomes = sorted(outcomes, key=lambda outcome: outcome.name)
    after = store.model(plan.api, plan.config)
    done = [outcome for outcome in outcomes if not outcome.is_stopped]
    calls = counted(sum(outcome.calls for outcome in outcomes), "call")
    opening = (
        f"Probed {len(done)} of {counted(len(outcomes), 'resource')} in {calls}. "
        f"Guessed flags: {_guesses(plan.model):,} before, {_guesses(after):,} now."
    )
    sections = {
        **learnt_sections(plan.model, after, store),
        "Taken, and dropped or never shown": [
            f"{o.name}: {_some(o.unshown)}" for o in outcomes if o.unshown
        ],
        "Not settled": [f"{o.name}: {remark}." for o in outcomes for remark in o.remarks],
        "Untested, until they have a `sample` that the API takes": [
            f"{o.name}: {_some(o.samples)}" for o in outcomes if o.samples
        ],
        **skipped_section(plan),
        "Verdicts": [f"{outcome.name}: {_verdict(outcome)}." for outcome in outcomes],
        "To try these, put a value that the API takes in place of each VALUE, in the config": (
            _sample_lines(outcomes)
        ),
    }
    ending = closing(store, plan.config) if store.records else "Nothing was written."
    return "\n\n".join([opening, *listed(sections), ending])


def _verdict(outcome: Outcome) -> str:
    result, why = outcome.verdict.result, outcome.why.rstrip(".")
    if result is ProbeResult.WORKS:
        return "works"
    if result is ProbeResult.WORKS_EXCEPT:
        exceptions = [f"{path} ({step})" for path, step in outcome.exceptions.items()]
        return f"works, except for {_some(exceptions)}"
    if result is ProbeResult.FAILS:
        return f"fails at {outcome.verdict.step}: {why}"
    return f"not tried: {why}"


def _sample_lines(outcomes: list[Outcome]) -> list[str]:
    lines = []
    for outcome in outcomes:
        if outcome.needed_samples:
            lines += [
                f"  {outcome.name}:",
                "    schema:",
                "      attributes:",
                "        overrides:",
            ]
            paths = outcome.needed_samples[:_MOST_NAMED]
            lines += [f"          {path}: {{sample: VALUE}}" for path in paths]
    hint = "# For an input that the spec lacks: {declare: string, flag: required}"
    return ["resources:", *lines, hint] if lines else []


def _some(names: list[str]) -> str:
    more = f", and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more


def _guesses(model: Model) -> int:
    return sum("flag" in a.guesses for r in model.resources for _, a in walk(r.attributes))
