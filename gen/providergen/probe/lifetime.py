"""Where is the object, what moves by itself, does a create overwrite, and what is "gone"?"""

from providergen.infer.rules.names import is_free_text
from providergen.model import Type
from providergen.naming import fold
from providergen.observations.file import Fact
from providergen.probe.answers import Refusal, calls_in
from providergen.probe.bench import Bench
from providergen.probe.least import is_created, is_optional_part
from providergen.probe.notebook import Echo, Proof, echo_of
from providergen.probe.sandbox import Thing
from providergen.traffic.settings import envelope_in, gone_answer


def locate(bench: Bench, thing: Thing) -> bool:
    """Returns whether it has found an envelope or an id, with which the spec must be read anew."""
    read, proof = bench.subject.resource.operations["read"], Proof("least", thing.calls)
    last = thing.read.exchanges[-1] if thing.read.exchanges else None
    envelope = None
    if read and last and not read.returns_list and last.status == 200:
        envelope = envelope_in(last.body, bench.subject.root, read.response_envelope)
    if envelope is not None:
        bench.notebook.set((), "response_envelope", list(envelope), proof)
    own = bench.subject.resource.identity[-1:]
    is_in_envelope = (
        envelope and thing.id_at[:-1] == envelope and fold(thing.id_at[-1]) in map(fold, own)
    )
    if thing.id_at and not is_in_envelope:
        bench.notebook.set((), "id_from", [f"$.{'.'.join(thing.id_at)}"], proof)
    return envelope is not None or bool(thing.id_at)


def read_twice(bench: Bench, thing: Thing) -> None:
    first = bench.seen(thing)
    again = bench.sandbox.read(thing)
    calls = calls_in(bench.subject.resource, again.exchanges[-1:]) * 2
    for each, sighting in bench.seen(thing).items() if not again.error else ():
        if each in first and sighting.shown != first[each].shown:
            bench.notebook.note(Fact.MOVES, each, Proof("read_twice", calls))


def create_twice(bench: Bench) -> bool:
    """Returns whether the second create took over the first one's object."""
    subject, sandbox, name = bench.subject, bench.sandbox, bench.subject.name_input
    if name not in bench.least:
        return False
    first = bench.usable({})
    texts = [e for e in subject.inputs if e is not name and is_optional_part(bench, e)]
    texts = [e for e in texts if is_created(e) and e not in bench.least and e in bench.taken]
    texts = [e for e in texts if bench.notebook.has(e, Fact.ACCEPTED) and e.is_leaf]
    texts.sort(key=lambda e: (not is_free_text(e.field), e.attribute.type is not Type.STRING))
    mark = {each: bench.taken[each] for each in texts[:1]}
    before = {each: bench.shown(first, each) for each in (*first.picks, *mark) if each.is_leaf}
    second = sandbox.create(first.picks | mark, is_twin=True)
    sandbox.read(first)
    if isinstance(second, Refusal):
        overwrites, is_kept_apart = False, second.says_duplicate
    else:
        is_changed = any(echo_of(v, bench.shown(first, e)) is Echo.KEPT for e, v in mark.items())
        overwrites, is_kept_apart = is_changed or sandbox.is_same(first, second), bool(
            second.address
        )
        if not second.address:
            sandbox.abandon(second, is_made=not overwrites)
    is_intact = bool(first.shown) and all(bench.shown(first, e) == v for e, v in before.items())
    # `false` lets the provider create beside an object of the same name, so it needs proof too.
    if overwrites or (is_kept_apart and is_intact):
        calls = (first.calls[0], *second.calls)
        bench.notebook.set((), "create_overwrites", overwrites, Proof("create_twice", calls))
    return overwrites


def delete_and_read(bench: Bench, thing: Thing) -> None:
    deleted = bench.sandbox.delete(thing)
    if not deleted or not bench.subject.resource.operations["read"]:
        return
    after = bench.sandbox.read(thing)
    if not after.error:
        bench.remarks.append("a read still shows it after its delete. `state` says what that means")
    if not after.error or not after.exchanges:
        return
    answer = after.exchanges[0]
    if after.is_gone and (answer.status in (404, 410) or answer.status < 400):
        return
    values = [str(value) for value in thing.entry.address.values()]
    calls = (*deleted, *calls_in(bench.subject.resource, [answer]))
    if found := gone_answer(answer.status, answer.body, values):
        bench.notebook.set((), "gone", [found], Proof("delete", calls))
        bench.subject.rewire(bench.notebook.settings)
    elif not after.is_gone:
        bench.remarks.append(f"a read after its delete gets {answer.status}. See `gone`")
