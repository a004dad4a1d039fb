"""The objects that a run makes of one resource. Nothing else is ever changed or deleted."""

import time
from collections.abc import Callable

from providergen.model import Resource
from providergen.sandbox.answers import Refusal, Stop, Unauthorized, calls_in, is_call_of
from providergen.sandbox.caller import PASSING, Exchange, Reply, Unreachable
from providergen.sandbox.cleanup import (
    delete_under_another_id,
    is_deleted,
    remove,
    status_of,
    why_not_deleted,
)
from providergen.sandbox.ids import ObjectFinder
from providergen.sandbox.inputs import Picks, assembled
from providergen.sandbox.journal import JournalEntry, address_of, as_text, has_prefix
from providergen.sandbox.newness import Newness
from providergen.sandbox.ownership import (
    identity_in,
    is_identified,
    is_marked,
    stamps_of,
)
from providergen.sandbox.probed_resource import ProbedResource
from providergen.sandbox.remote_object import RemoteObject
from providergen.sandbox.session import Session
from providergen.values.samples.nesting import Values

_PAUSES = (0.25, 0.5, 1.0, 2.0)
_MOST_WAITS_IN_VAIN = 3
_NO_AUTH = "no way to log in is known, so describe one in the config's provider.auth"


class OutOfCalls(Exception):
    pass


class Sandbox:
    def __init__(self, session: Session, probed: ProbedResource, has_own_parent: bool) -> None:
        self.probed, self.inventor = probed, session.inventor
        self.objects: list[RemoteObject] = []
        self._session, self.caller, self._journal = session, session.caller, session.journal
        self.newness = Newness(session, probed, has_own_parent)
        self._has_own_parent = has_own_parent
        self._last_call = session.caller.calls + session.max_calls
        self.unverified = 0
        """How many creates failed in a way that may have left an object which nothing can find."""
        self._finder = ObjectFinder(session.caller, probed, self.newness)
        self._waits = _MOST_WAITS_IN_VAIN
        self._lag: float | None = None

    @property
    def _described(self) -> Resource:
        self._session.descriptions[self.probed.resource.name] = self.probed.described
        return self.probed.described

    def beside(self, probed: ProbedResource) -> "Sandbox":
        """For the same resource under the same parents, read in another way."""
        other = Sandbox(self._session, probed, self._has_own_parent)
        other.newness.makes_twins = self.newness.makes_twins
        other._finder.is_id_sound = self._finder.is_id_sound
        return other

    @property
    def has_had_a_success(self) -> bool:
        return self.caller.engine.has_had_a_success

    def create(
        self, picks: Picks, *, is_twin: bool = False, like: Resource | None = None
    ) -> RemoteObject | Refusal:
        """Unless it is to be a twin, any earlier object is deleted first. With `like`, it is made
        as a provider with that description would make it."""
        self._count()
        if not is_twin:
            self.clear()
        described, sent = self._described, assembled(self.probed.inputs, picks, self.inventor)
        if not is_twin:
            self.newness.check_before(sent)
        entry = self._journal.add(described, sent, self.inventor.prefix)
        try:
            if like:
                reply = self.caller.apply(like, sent, None)
            else:
                reply = self.caller.create(self._finder.to_create(sent), sent)
        except Unreachable:
            self._journal.close(entry)
            raise
        create = described.operations["create"]
        write = next(
            (exchange for exchange in reply.exchanges if is_call_of(create, exchange)), None
        )
        write = write or reply.write
        if write is None:
            self._journal.close(entry)
            if like:
                return Refusal(0, reply.error.replace("\n\n", ". "), ())
            raise Stop(f"its create could not be sent: {reply.error.splitlines()[0]}")
        calls = calls_in(described, [write])
        if reply.state is None or (like and reply.error and write.status // 100 != 2):
            return self._refused(entry, sent, write, calls)
        address = sent | _without_nulls(reply.state)
        remote = RemoteObject(entry, dict(picks), sent, address, calls=calls, stored=reply)
        if not self._finder.find_new(remote, write):
            return self._lost(remote, is_twin)
        entry.stamps = stamps_of(remote.read.wire, sent)
        # While its envelope is not known, only the whole response has the object.
        answered = [
            exchange.body for exchange in remote.read.exchanges[:1] if exchange.status == 200
        ]
        shown = remote.read.wire or next(iter(answered), None)
        if not is_twin and not self.newness.is_shown(sent, write.status, shown):
            self._check_by_twin(remote)
        reads = [call for call in reply.exchanges if is_call_of(described.operations["read"], call)]
        if not like and not reply.error and len(reads) > 1 and reads[-2].status >= 400:
            self.probed.wait_longer_for_reads()
        self._finder.is_id_sound = True
        self._journal.confirm(entry, described, remote.address)
        self.objects.append(remote)
        remote.calls += calls_in(described, remote.read.exchanges[-1:])
        return remote

    def update(
        self, remote: RemoteObject, changes: Picks, described: Resource | None = None
    ) -> Refusal | None:
        """Afterwards `remote.read` may hold an error, if the update has broken the object."""
        self._count()
        described = described or self._described
        picks = remote.picks | changes
        sent, reply = self._send(remote, picks, described)
        calls = calls_in(described, reply.writes)
        _check_available(reply)
        if reply.error:
            return Refusal(status_of(reply), reply.write and reply.write.body, calls)
        remote.picks, remote.sent = picks, sent
        time.sleep(self._lag or 0)
        if self.read(remote).error:
            self._follow(remote, reply)
        remote.calls = calls + calls_in(described, remote.read.exchanges[-1:])
        return None

    def adopt(self, remote: RemoteObject) -> None:
        """Takes over an object from before the spec was read anew, which may have another id."""
        described = self._described
        if remote.found_id:
            remote.address[described.identity[-1]] = remote.found_id.value
        self._finder.is_id_sound = not remote.found_id
        self._journal.confirm(remote.entry, described, remote.address)
        self.objects.append(remote)
        self.read(remote)

    def apply(self, remote: RemoteObject, picks: Picks, like: Resource) -> Reply:
        """Updates it as a provider with that description would."""
        self._count()
        sent = assembled(self.probed.inputs, picks, self.inventor)
        before = self._identity(_without_nulls(remote.stored.state))
        reply = remote.stored = self.caller.apply(like, sent, remote.stored)
        remote.picks, remote.sent = dict(picks), sent
        after = self._identity(_without_nulls(reply.state))
        # State may have had the wrong id all along, while the object is known to be elsewhere.
        if after != before:
            self._move(remote, after)
        _check_available(reply)
        if self.read(remote).error:
            self._follow(remote, reply)
        return reply

    def _move(self, remote: RemoteObject, address: Values) -> None:
        if not self.newness.was_there(remote.sent, address):
            remote.address |= address
            self._journal.confirm(remote.entry, self._described, remote.address)

    def _follow(self, remote: RemoteObject, reply: Reply) -> None:
        """To delete a moved object under its old id would seem to work."""
        described = self._described
        if remote.read.state is not None or is_identified(described, remote.sent):
            return
        address = self._finder.after_a_move(remote, reply) if remote.read.is_gone else None
        if address is None and not (remote.read.is_gone and self.has_derived_id(remote)):
            return
        remote.entry.address.pop(described.identity[-1], None)
        self._journal.confirm(remote.entry, described, remote.sent)
        if address is None:
            self.objects.remove(remote)
            raise Stop("an update gave its object another id, and nothing shows which")
        self._move(remote, self._identity(address))
        self.read(remote)

    def _send(
        self, remote: RemoteObject, picks: Picks, described: Resource
    ) -> tuple[Values, Reply]:
        sent = assembled(self.probed.inputs, picks, self.inventor)
        address = self._identity(remote.address)
        return sent, self.caller.update(described, address | sent, address | remote.sent)

    @property
    def reads_trail(self) -> bool:
        return bool(self._lag)

    def wait_for(self, remote: RemoteObject, is_shown: Callable[[], bool]) -> bool:
        """The first change that shows tells how long reads trail writes."""
        pauses = list(_PAUSES) if self._lag is None and self._waits else []
        shown, waited = is_shown(), 0.0
        while pauses and not shown:
            time.sleep(pauses[0])
            waited += pauses.pop(0)
            self.read(remote)
            shown = is_shown()
        self._waits -= bool(waited and not shown)
        if shown and self._lag is None:
            self._lag = waited * 1.5
            if waited:
                self.probed.wait_longer_for_reads()
        return shown

    def read(self, remote: RemoteObject) -> Reply:
        return self._finder.read(remote)

    def delete(self, remote: RemoteObject) -> None:
        if not self._described.operations["delete"]:
            self.objects.remove(remote)
            return
        reply = self.try_delete(remote)
        for pause in _PAUSES:
            # The server may still be at work on it.
            if remote in self.objects and status_of(reply) in (400, 409, 422, 423):
                time.sleep(pause)
                reply = self.try_delete(remote)
        if remote in self.objects:
            self.objects.remove(remote)
            if self._remove(remote.entry):
                raise Stop(why_not_deleted(reply))

    def try_delete(self, remote: RemoteObject) -> Reply:
        """If the object stays, it stays among `objects` too."""
        described = self._described
        if any(other is not remote and self.is_same(remote, other) for other in self.objects):
            self.forget(remote)
            return Reply()
        reply = self.caller.delete(described, remote.address)
        for harmless in self._without_protection(remote):
            if is_deleted(described, reply) or status_of(reply) // 100 == 2:
                break
            self._send(remote, harmless, described)
            reply = self.caller.delete(described, remote.address)
        if is_deleted(described, reply):
            self.forget(remote)
        return reply

    def delete_under_another_id(self, remote: RemoteObject, refused: Reply) -> str:
        """Returns the key of the id that deleted it, if one did."""
        if status_of(refused) not in (400, 404, 422):
            return ""
        described, address = self._described, self._identity(remote.address)
        key = delete_under_another_id(self._session, remote.entry, described, address, remote.read)
        if key:
            self.forget(remote)
        return key

    def forget(self, remote: RemoteObject) -> None:
        """For an object that has been deleted."""
        self.objects.remove(remote)
        self._journal.close(remote.entry)

    def _without_protection(self, remote: RemoteObject) -> list[Picks]:
        """One of the probe's own values may be what holds up the delete: a switch, or a list of
        things to wait for."""
        made_up = {input_: value for input_, value in remote.picks.items() if input_.given is None}
        switches = {
            input_: not value for input_, value in made_up.items() if isinstance(value, bool)
        }
        lists: Picks = {
            e: [] for e, v in made_up.items() if isinstance(v, list) and not e.is_needed
        }
        return [remote.picks | changes for changes in (switches, lists) if changes]

    def treat_as_unconfigured(self, remote: RemoteObject, picks: Picks) -> None:
        """Updates then take these for values that nobody has configured."""
        remote.picks = {
            input_: value for input_, value in remote.picks.items() if input_ not in picks
        }
        remote.sent = assembled(self.probed.inputs, remote.picks, self.inventor)

    def has_derived_id(self, remote: RemoteObject) -> bool:
        """Whether the server has made its id from one of its values, as a slug is made."""
        own = self._described.identity[-1:]
        is_ours = any(has_prefix(remote.address.get(path), self.inventor.prefix) for path in own)
        return is_ours and own[0] not in remote.sent

    def is_same(self, remote: RemoteObject, other: RemoteObject) -> bool:
        return self._identity(remote.address) == self._identity(other.address)

    def abandon(self, twin: RemoteObject, *, is_made: bool) -> None:
        """For a second create under one name, whose answer had no id."""
        if not is_made or self._remove(twin.entry):
            self.unverified += is_made
            self._journal.close(twin.entry)

    def clear(self) -> None:
        for remote in self.objects[::-1]:
            self.delete(remote)

    def _count(self) -> None:
        if self.caller.calls >= self._last_call:
            raise OutOfCalls

    def _identity(self, values: Values) -> Values:
        return identity_in(self._described, values)

    def _check_by_twin(self, remote: RemoteObject) -> None:
        """A create that hands out an old object would hand out the same one again."""
        described = self._described
        remote.entry.is_in_doubt = True
        self._journal.confirm(remote.entry, described, remote.address)
        unshown = "nothing shows that its create made a new object"
        if not described.operations["delete"]:
            raise Stop(unshown)
        twin = self.create(remote.picks, is_twin=True)
        if isinstance(twin, RemoteObject) and self.is_same(remote, twin):
            self.objects.remove(twin)
            self._journal.close(twin.entry)
            self._journal.close(remote.entry)
            raise Stop(f"{unshown}, since a second one returns it too. It stays ({remote.entry})")
        is_another = isinstance(twin, RemoteObject) and bool(twin.address)
        is_duplicate = isinstance(twin, Refusal) and twin.status in (400, 409, 422)
        if not is_another and not is_duplicate:
            raise Stop(unshown)
        remote.entry.is_in_doubt = False
        self.newness.makes_twins = True
        self.clear()

    def _refused(
        self, entry: JournalEntry, sent: Values, write: Exchange, calls: tuple[str, ...]
    ) -> Refusal:
        # A server that fails halfway may leave the object behind, whatever it answers.
        is_plain = 400 <= write.status < 500
        if write.status == 401:
            self._journal.close(entry)
            where = " or ".join(self.caller.engine.variables)
            advice = f"check the credentials in {where}" if where else _NO_AUTH
            raise Unauthorized(f"its create got 401: {advice}")
        made = self.newness.made_from(sent, was_refused=is_plain)
        if made:
            self._journal.confirm(entry, self._described, made)
        is_taken = write.status == 409 and not made and not is_marked(entry.address, entry.prefix)
        fault = "" if is_taken else self._remove(entry)
        if fault and (made or write.status == 0 or self._is_there(entry)):
            raise Stop(f"its create got {write.status or 'no answer'}, and {fault}")
        if fault and not is_plain:
            self.unverified += 1
        self._journal.close(entry)
        if write.status in PASSING:
            raise Stop(f"its create got {write.status or 'no answer'}")
        return Refusal(write.status, write.body, calls)

    def _is_there(self, entry: JournalEntry) -> bool:
        described = self._described
        if not described.operations["read"] or not is_identified(described, entry.values):
            return False
        return self.caller.read(described, entry.values).state is not None

    def _remove(self, entry: JournalEntry) -> str:
        self._session.descriptions[entry.resource] = self._described
        return remove(self._session, entry)

    def _lost(self, remote: RemoteObject, is_twin: bool) -> RemoteObject | Refusal:
        """For a create that succeeded, and whose object no read shows."""
        if is_twin:
            remote.address = {}
            return remote
        described, entry = self._described, remote.entry
        was_there = self.newness.was_there(remote.sent, remote.address)
        if self._finder.is_id_sound and remote.read.is_gone and not was_there:
            self._journal.confirm(entry, described, remote.address)
            self.objects.append(remote)
            # One of its values may hide it from the delete too.
            self.unverified += status_of(self.try_delete(remote)) == 404
            if remote in self.objects:
                self.delete(remote)
            return Refusal(0, "", remote.calls)
        self._journal.confirm(entry, described, self.newness.made_from(remote.sent) or {})
        fault = self._remove(entry)
        if was_there and fault and not is_identified(described, entry.values):
            self._journal.close(entry)
            theirs = as_text(address_of(described, remote.address, entry.prefix))
            raise Stop(
                f"its create returned an object that was there before ({theirs}), and may have "
                "changed it. Give samples that no object has"
            )
        raise Stop("its create succeeded, and no read shows the object. See id_from and aliases")


def _check_available(reply: Reply) -> None:
    if reply.error and reply.write and reply.write.status in (401, *PASSING):
        raise Stop(f"an update got {reply.write.status or 'no answer'}")


def _without_nulls(state: Values) -> Values:
    return {name: value for name, value in state.items() if value is not None}
