"""Where does a read have the fields that it lacks in their own place?"""

from providergen.document import dig
from providergen.observations.learner import Proof
from providergen.observations.records import WirePath
from providergen.sandbox.answers import Refusal
from providergen.sandbox.inputs import Input
from providergen.sandbox.prober import Prober
from providergen.traffic.settings import settled_place
from providergen.values.comparison import ReadBack

_MOST_TRIED_AGAIN = 15


def find_places(prober: Prober) -> list[Input]:
    """Returns the inputs that have a new `read_path`."""
    found = _settled(prober)
    doubtful = [e for e, tries in prober.places.items() if e not in found and tries[-1].places]
    doubtful = [e for e in doubtful if ReadBack.KEPT not in prober.results.read_backs[e]]
    _try_second_values(prober, [e for e in doubtful if e.given is None and e.is_leaf])
    found = _settled(prober)
    found |= _beside_siblings(prober, found)
    for input_, place in found.items():
        prober.results.forget([input_, *input_.below()])
        prober.results.set(input_.field.wire_path, "read_path", list(place), _proof(prober, input_))
    if found:
        prober.probed.rewire(prober.results.settings)
    return list(found)


def _try_second_values(prober: Prober, doubtful: list[Input]) -> None:
    """A number or a switch may be somewhere by chance. Most drop out when all get another value,
    and the others get a create each, since two switches that change together look alike."""
    choices = {e: prober.invented(e, prober.places[e][-1].sent) for e in doubtful}
    picks = {input_: values[0] for input_, values in choices.items() if values}
    if len(picks) > 1:
        first = {input_: prober.places[input_][-1] for input_ in picks}
        if not isinstance(prober.create(picks, "part"), Refusal):
            left = (e for e in picks if first[e].places & prober.places[e][-1].places)
            picks = {input_: picks[input_] for input_ in left}
    for input_ in list(picks)[:_MOST_TRIED_AGAIN]:
        prober.create({input_: picks[input_]}, "part")


def _settled(prober: Prober) -> dict[Input, WirePath]:
    found = {}
    for input_, tries in prober.places.items():
        was_in_place = input_ in prober.in_place
        place = settled_place(input_.field.key, [(t.sent, t.places) for t in tries])
        if place and not was_in_place:
            found[input_] = place
    return found


def _beside_siblings(prober: Prober, found: dict[Input, WirePath]) -> dict[Input, WirePath]:
    """A field for which there was no value to send is looked for where the others are."""
    groups = {place[:-1] for input_, place in found.items() if place[-1:] == input_.field.key[-1:]}
    beside = {}
    for input_ in prober.probed.inputs:
        if (
            input_ in found
            or input_ in prober.in_place
            or input_.attribute.read_path
            or input_.field.binding
        ):
            continue
        key = input_.field.wire_name
        holding = [group for group in groups if key in (dig(prober.last_read, group) or {})]
        if len(holding) == 1 and key not in prober.last_read:
            beside[input_] = (*holding[0], key)
    return beside


def _proof(prober: Prober, input_: Input) -> Proof:
    tries = prober.places.get(input_)
    return Proof("part", tries[-1].calls) if tries else prober.first
