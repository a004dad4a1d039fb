"""The first object of a resource: its create, and where its read has it."""

from collections.abc import Callable
from typing import Any

from providergen.document import dig
from providergen.naming import fold
from providergen.observations.learner import Proof
from providergen.observations.records import WirePath
from providergen.sandbox.answers import Stop, last_read
from providergen.sandbox.minimal_create import Start, first_create
from providergen.sandbox.prober import Prober
from providergen.sandbox.remote_object import FoundId, RemoteObject
from providergen.traffic.settings import envelope_in


def first_object(new_prober: Callable[[], Prober], start: Start) -> tuple[Prober, RemoteObject]:
    """A create that works, and a read that shows it."""
    prober = new_prober()
    remote = first_create(prober, start)
    if any([_note_job(prober, remote), _locate(prober, remote), _locate_list(prober, remote)]):
        earlier, prober = prober, new_prober()
        remote = prober.adopt(earlier, remote)
    if remote.read.error:
        last = last_read(prober.probed.resource, remote.read).status
        fault = "does not hold the object" if last == 200 else f"got {last or 'no answer'}"
        raise Stop(f"its read {fault}")
    prober.start(remote)
    return prober, remote


def _note_job(prober: Prober, remote: RemoteObject) -> bool:
    known = prober.results.settings.get((), {})
    for key, found in remote.job_settings.items():
        prober.results.set((), key, known.get(key, {}) | found, Proof("least", remote.calls))
    return bool(remote.job_settings)


def _locate(prober: Prober, remote: RemoteObject) -> bool:
    """Returns whether it has found an envelope or an id, with which the spec must be read anew."""
    probed, proof = prober.probed, Proof("least", remote.calls)
    read = probed.resource.operations["read"]
    last = last_read(probed.resource, remote.read)
    if not read or read.returns_list or last.status != 200:
        return False
    envelope = envelope_in(last.body, probed.root, read.response_envelope)
    if envelope is not None:
        prober.results.set((), "response_envelope", list(envelope), proof)
    inside = read.response_envelope if envelope is None else envelope
    shown = dig(last.body, inside)
    remote.found_id = remote.found_id or _id_in_another_field(prober, remote, shown)
    if remote.found_id is not None:
        _note_id(prober, remote, shown, inside)
    return envelope is not None or remote.found_id is not None


def _id_in_another_field(prober: Prober, remote: RemoteObject, shown: Any) -> FoundId | None:
    """A Location gives the right value for the path, whichever field that was thought to take."""
    own = "".join(prober.probed.resource.identity[-1:])
    fields = {f.name: dig(shown, f.read_key) for f in prober.probed.root.members}
    taken, in_own_field = remote.address.get(own), fields.get(own)
    if taken is None or in_own_field is None:
        return None
    # Its own field may have another spelling, or a full name such as `projects/a/topics/b`.
    if fold(str(taken)) in (fold(str(in_own_field)), fold(str(in_own_field).rpartition("/")[2])):
        return None
    return FoundId(taken) if str(taken) in map(str, fields.values()) else None


def _locate_list(prober: Prober, remote: RemoteObject) -> bool:
    """Returns whether the list has its items in another place than the spec says."""
    newness, listing = prober.sandbox.newness, prober.probed.resource.list_operation
    if not listing or "list_envelope" in prober.results.settings.get((), {}):
        return False
    is_read_elsewhere = "response_envelope" in prober.results.settings.get((), {})
    if not is_read_elsewhere and not newness.is_list_unreadable(remote.sent):
        return False
    listed = newness.in_list(remote.sent)
    if not listed or (listed[0] == listing.response_envelope and not is_read_elsewhere):
        return False
    proof = Proof("least", (*remote.calls, f"{listing} 200"))
    prober.results.set((), "list_envelope", list(listed[0]), proof)
    return True


def _note_id(prober: Prober, remote: RemoteObject, shown: Any, envelope: WirePath) -> None:
    """For an object that a read finds under a value which the engine did not take for its id."""
    probed, proof = prober.probed, Proof("least", remote.calls)
    assert remote.found_id
    value, place = remote.found_id
    holders = [f for f in probed.root.members if str(dig(shown, f.read_key)) == str(value)]
    holders.sort(key=lambda field: not field.is_identifier)
    holder = holders[0] if holders else None
    aliases = probed.aliases_to(holder) if holder else {}
    if aliases:
        prober.results.set((), "aliases", aliases, proof)
    own = holder.wire_name if holder else probed.resource.identity[-1]
    is_as_in_read = place[:-1] == envelope and fold("".join(place[-1:])) == fold(own)
    if place and not is_as_in_read and not (holder and holder.name in remote.sent):
        prober.results.set((), "id_from", [f"$.{'.'.join(place)}"], proof)
