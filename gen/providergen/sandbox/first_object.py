"""The first object of a resource: its create, where its read has it, and its delete."""

from collections.abc import Callable

from providergen.naming import fold
from providergen.observations.learner import Proof
from providergen.sandbox.answers import Stop, calls_in
from providergen.sandbox.minimal_create import first_create
from providergen.sandbox.objects import RemoteObject
from providergen.sandbox.prober import Prober
from providergen.sandbox.results import Results
from providergen.traffic.settings import envelope_in, gone_answer


def first_object(
    new_prober: Callable[[Results], Prober], results: Results
) -> tuple[Prober, RemoteObject]:
    """A create that works, and a read that shows it."""
    prober = new_prober(results)
    remote = first_create(prober)
    if _locate(prober, remote):
        earlier, prober = prober, new_prober(results)
        remote = prober.adopt(earlier, remote)
    if remote.read.error:
        last = remote.read.exchanges[-1].status if remote.read.exchanges else 0
        fault = "does not hold the object" if last == 200 else f"got {last or 'no answer'}"
        raise Stop(f"its read {fault}")
    prober.start(remote)
    return prober, remote


def _locate(prober: Prober, remote: RemoteObject) -> bool:
    """Returns whether it has found an envelope or an id, with which the spec must be read anew."""
    read, proof = prober.probed.resource.operations["read"], Proof("least", remote.calls)
    last = remote.read.exchanges[-1] if remote.read.exchanges else None
    envelope = None
    if read and last and not read.returns_list and last.status == 200:
        envelope = envelope_in(last.body, prober.probed.root, read.response_envelope)
    if envelope is not None:
        prober.results.set((), "response_envelope", list(envelope), proof)
    own = prober.probed.resource.identity[-1:]
    is_in_envelope = (
        envelope and remote.id_at[:-1] == envelope and fold(remote.id_at[-1]) in map(fold, own)
    )
    if remote.id_at and not is_in_envelope:
        prober.results.set((), "id_from", [f"$.{'.'.join(remote.id_at)}"], proof)
    return envelope is not None or bool(remote.id_at)


def delete_and_read(prober: Prober, remote: RemoteObject) -> None:
    deleted = prober.sandbox.delete(remote)
    if not deleted or not prober.probed.resource.operations["read"]:
        return
    after = prober.sandbox.read(remote)
    if not after.error:
        prober.remarks.append(
            "a read still shows it after its delete. `state` says what that means"
        )
    if not after.error or not after.exchanges:
        return
    answer = after.exchanges[0]
    if after.is_gone and (answer.status in (404, 410) or answer.status < 400):
        return
    values = [str(value) for value in remote.entry.address.values()]
    calls = (*deleted, *calls_in(prober.probed.resource, [answer]))
    found = gone_answer(answer.status, answer.body, values)
    if found:
        prober.results.set((), "gone", [found], Proof("delete", calls))
        prober.probed.rewire(prober.results.settings)
    elif not after.is_gone:
        prober.remarks.append(f"a read after its delete gets {answer.status}. See `gone`")
