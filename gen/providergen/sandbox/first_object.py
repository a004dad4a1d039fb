"""The first object of a resource: its create, and where its read has it."""

from collections.abc import Callable
from typing import Any

from providergen.document import dig
from providergen.infer.fields import Field
from providergen.naming import fold
from providergen.observations.file import WirePath
from providergen.observations.learner import Proof
from providergen.sandbox.answers import Stop
from providergen.sandbox.minimal_create import Start, first_create
from providergen.sandbox.objects import RemoteObject
from providergen.sandbox.prober import Prober
from providergen.traffic.settings import envelope_in


def first_object(new_prober: Callable[[], Prober], start: Start) -> tuple[Prober, RemoteObject]:
    """A create that works, and a read that shows it."""
    prober = new_prober()
    remote = first_create(prober, start)
    if _locate(prober, remote):
        earlier, prober = prober, new_prober()
        remote = prober.adopt(earlier, remote)
    if remote.read.error:
        last = remote.read.exchanges[-1].status if remote.read.exchanges else 0
        fault = "does not hold the object" if last == 200 else f"got {last or 'no answer'}"
        raise Stop(f"its read {fault}")
    prober.start(remote)
    return prober, remote


def _locate(prober: Prober, remote: RemoteObject) -> bool:
    """Returns whether it has found an envelope or an id, with which the spec must be read anew."""
    probed, proof = prober.probed, Proof("least", remote.calls)
    read = probed.resource.operations["read"]
    last = remote.read.exchanges[-1] if remote.read.exchanges else None
    if not read or not last or read.returns_list or last.status != 200:
        return False
    envelope = envelope_in(last.body, probed.root, read.response_envelope)
    if envelope is not None:
        prober.results.set((), "response_envelope", list(envelope), proof)
    if remote.found_id is not None:
        inside = read.response_envelope if envelope is None else envelope
        _note_id(prober, remote, dig(last.body, inside), inside)
    return envelope is not None or remote.found_id is not None


def _note_id(prober: Prober, remote: RemoteObject, shown: Any, envelope: WirePath) -> None:
    """For an object that a read finds under a value which the engine did not take for its id."""
    probed, proof = prober.probed, Proof("least", remote.calls)
    assert remote.found_id
    value, place = remote.found_id
    holders = [f for f in probed.root.members if str(dig(shown, _key_in_read(f))) == str(value)]
    holders.sort(key=lambda field: not field.is_identifier)
    holder = holders[0] if holders else None
    aliases = probed.aliases_to(holder) if holder else {}
    if aliases:
        prober.results.set((), "aliases", aliases, proof)
    own = holder.wire_name if holder else probed.resource.identity[-1]
    is_as_in_read = place[:-1] == envelope and fold("".join(place[-1:])) == fold(own)
    if place and not is_as_in_read and not (holder and holder.name in remote.sent):
        prober.results.set((), "id_from", [f"$.{'.'.join(place)}"], proof)


def _key_in_read(field: Field) -> WirePath:
    return field.returned.key if field.returned else field.key
