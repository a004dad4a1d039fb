"""Where does a read have the fields that it lacks in their own place?"""

from providergen.document import dig
from providergen.observations.file import WirePath
from providergen.observations.learner import Proof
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
    # A number or a switch may be somewhere by chance, so each gets a second value.
    for each in doubtful[:_MOST_TRIED_AGAIN]:
        others = prober.invented(each, prober.places[each][-1].sent)
        if others and each.given is None and each.is_leaf:
            prober.create({each: others[0]}, "part")
    found = _settled(prober)
    found |= _beside_siblings(prober, found)
    for each, place in found.items():
        prober.results.forget([each, *each.below()])
        prober.results.set(each.field.wire_path, "read_path", list(place), _proof(prober, each))
    if found:
        prober.probed.rewire(prober.results.settings)
    return list(found)


def _settled(prober: Prober) -> dict[Input, WirePath]:
    found = {}
    for each, tries in prober.places.items():
        was_in_place = each in prober.in_place
        place = settled_place(each.field.key, [(t.sent, t.places) for t in tries])
        if place and not was_in_place:
            found[each] = place
    return found


def _beside_siblings(prober: Prober, found: dict[Input, WirePath]) -> dict[Input, WirePath]:
    """A field for which there was no value to send is looked for where the others are."""
    groups = {place[:-1] for each, place in found.items() if place[-1:] == each.field.key[-1:]}
    beside = {}
    for each in prober.probed.inputs:
        if (
            each in found
            or each in prober.in_place
            or each.attribute.read_path
            or each.field.binding
        ):
            continue
        key = each.field.wire_name
        holding = [group for group in groups if key in (dig(prober.last_read, group) or {})]
        if len(holding) == 1 and key not in prober.last_read:
            beside[each] = (*holding[0], key)
    return beside


def _proof(prober: Prober, each: Input) -> Proof:
    tries = prober.places.get(each)
    return Proof("part", tries[-1].calls) if tries else prober.first
