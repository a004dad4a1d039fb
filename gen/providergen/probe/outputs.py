"""Can a field that only responses declare be written?"""

from providergen.infer.fields import Field
from providergen.infer.rules.traffic import may_be_written
from providergen.model import Type
from providergen.observations.records import Fact, Record, WirePath
from providergen.sandbox.answers import Refusal
from providergen.sandbox.inputs import Input, Picks
from providergen.sandbox.journal import is_name
from providergen.sandbox.prober import Prober
from providergen.sandbox.remote_object import RemoteObject
from providergen.values.comparison import ReadBack, read_back_of
from providergen.values.samples.nesting import Values

_WRITTEN = frozenset({Fact.ACCEPTED, Fact.UPDATED})
_MOST_REFUSALS = 3


def writable_outputs(prober: Prober, when_omitted: Values) -> dict[WirePath, frozenset[Fact]]:
    """The facts that make inputs of them. A server that refuses unknown fields is not pressed."""
    outputs = [field for field in prober.probed.root.members if _is_worth_trying(field)]
    if not outputs or not prober.probed.resource.operations["read"]:
        return {}
    assumed = {field.wire_path: _WRITTEN for field in outputs}
    trial = prober.assuming(Record(assumed, prober.results.settings))
    inputs = [input_ for input_ in trial.probed.inputs if input_.field.wire_path in assumed]
    choices = {input_: trial.invented(input_, when_omitted.get(input_.path)) for input_ in inputs}
    picks = {choice: values[0] for choice, values in choices.items() if values and choice.is_leaf}
    kept = _kept(trial, picks)
    # A switch has two values, so it may show the one that was sent by chance.
    flipped = {input_: not value for input_, value in kept.items() if isinstance(value, bool)}
    by_chance = flipped.keys() - _kept(trial, dict(flipped)).keys()
    return {input_.field.wire_path: _WRITTEN for input_ in kept if input_ not in by_chance}


def _kept(trial: Prober, picks: Picks) -> Picks:
    made = _created(trial, picks)
    if made is None:
        return {}
    unkept = {
        input_: value for input_, value in picks.items() if not _shows(trial, made, input_, value)
    }
    if unkept and trial.probed.resource.operations["update"]:
        trial.sandbox.treat_as_unconfigured(made, unkept)
        trial.sandbox.update(made, unkept)
    kept = {input_: value for input_, value in picks.items() if _shows(trial, made, input_, value)}
    trial.sandbox.clear()
    return kept


def _is_worth_trying(field: Field) -> bool:
    if field.sent or field.is_settable or (field.override and field.override.stated_flag):
        return False
    if is_name(field.wire_name):
        return False  # If the server kept its own, the object would pass for somebody else's.
    is_plain = field.shape.innermost_type not in (Type.OBJECT, Type.JSON)
    return is_plain and may_be_written(field)


def _created(trial: Prober, picks: Picks) -> RemoteObject | None:
    """Takes out of the picks what the refusals name."""
    for _ in range(_MOST_REFUSALS):
        if not picks:
            break
        made = trial.create(picks, "part")
        if not isinstance(made, Refusal):
            return made
        blamed = made.blames(picks, trial.sandbox.inventor.prefix)
        if not blamed:
            break
        for input_ in blamed:
            del picks[input_]
    trial.sandbox.clear()
    return None


def _shows(trial: Prober, remote: RemoteObject, input_: Input, value: object) -> bool:
    shown = trial.shown(remote, input_)
    return shown is not None and read_back_of(value, shown) is ReadBack.KEPT
