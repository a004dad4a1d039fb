"""What moves by itself, and does a create overwrite?"""

from providergen.infer.rules.names import is_free_text
from providergen.model import Type
from providergen.observations.learner import Proof
from providergen.observations.records import Fact
from providergen.sandbox.answers import Refusal, calls_in
from providergen.sandbox.minimal_create import is_created, is_optional_part
from providergen.sandbox.prober import Prober
from providergen.sandbox.remote_object import RemoteObject
from providergen.values.comparison import ReadBack, read_back_of


def read_twice(prober: Prober, remote: RemoteObject) -> None:
    first = prober.seen(remote)
    again = prober.sandbox.read(remote)
    calls = calls_in(prober.probed.resource, again.exchanges[-1:]) * 2
    if not again.error:
        for input_, result in prober.seen(remote).items():
            if input_ in first and result.shown != first[input_].shown:
                prober.results.note(Fact.MOVES, input_, Proof("read_twice", calls))


def create_twice(prober: Prober) -> bool:
    """Returns whether the second create took over the first one's object."""
    probed, sandbox, name = prober.probed, prober.sandbox, prober.probed.name_input
    if name not in prober.minimal:
        return False
    first = prober.working_object({})
    texts = [e for e in probed.inputs if e is not name and is_optional_part(prober, e)]
    texts = [e for e in texts if is_created(e) and e not in prober.minimal and e in prober.taken]
    texts = [e for e in texts if prober.results.has(e, Fact.ACCEPTED) and e.is_leaf]
    texts.sort(key=lambda e: (not is_free_text(e.field), e.attribute.type is not Type.STRING))
    mark = {text: prober.taken[text] for text in texts[:1]}
    before = {
        input_: prober.shown(first, input_) for input_ in (*first.picks, *mark) if input_.is_leaf
    }
    second = sandbox.create(first.picks | mark, is_twin=True)
    sandbox.read(first)
    if isinstance(second, Refusal):
        overwrites, is_kept_apart = False, second.says_duplicate
    else:
        is_changed = any(
            read_back_of(v, prober.shown(first, e)) is ReadBack.KEPT for e, v in mark.items()
        )
        overwrites, is_kept_apart = is_changed or sandbox.is_same(first, second), bool(
            second.address
        )
        if not second.address:
            sandbox.abandon(second, is_made=not overwrites)
    is_intact = bool(first.shown) and all(prober.shown(first, e) == v for e, v in before.items())
    # `false` lets the provider create beside an object of the same name, so it needs proof too.
    if overwrites or (is_kept_apart and is_intact):
        calls = (first.calls[0], *second.calls)
        prober.results.set((), "create_overwrites", overwrites, Proof("create_twice", calls))
    return overwrites
