"""The objects that the probe makes of one resource. Nothing else is ever changed or deleted."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from providergen.model import Resource
from providergen.naming import fold, is_id
from providergen.probe.answers import Refusal, Stop, calls_in, is_call_of
from providergen.probe.caller import PASSING, Exchange, Reply, Unreachable
from providergen.probe.cleanup import is_deleted, remove, status_of, why_not_deleted
from providergen.probe.descriptions import Values
from providergen.probe.inputs import Picks, assembled
from providergen.probe.journal import Entry, address_of, as_text, has_prefix
from providergen.probe.newness import Newness
from providergen.probe.ownership import is_anothers, is_identified, is_marked, stamps_of
from providergen.probe.session import Session
from providergen.probe.subject import Subject
from providergen.traffic.settings import places_in

_PAUSES = (0.25, 0.5, 1.0, 2.0)
_MOST_WAITS_IN_VAIN = 3


class OutOfCalls(Exception):
    pass


@dataclass(eq=False, repr=False)
class Thing:
    """An object on the server."""

    entry: Entry
    picks: Picks
    sent: Values
    address: Values
    """What the delete needs, which includes the identity."""
    read: Reply = field(default_factory=Reply)
    calls: tuple[str, ...] = ()
    """Its last write, and the read after that."""
    id_at: tuple[str, ...] = ()
    """Where the create's answer had its id, if the engine did not find that."""

    @property
    def shown(self) -> Values:
        return self.read.state or {}


class Sandbox:
    def __init__(self, session: Session, subject: Subject, has_own_parent: bool) -> None:
        self.subject, self.inventor = subject, session.inventor
        self.things: list[Thing] = []
        self._session, self._caller, self._journal = session, session.caller, session.journal
        self.newness = Newness(session, subject, has_own_parent)
        self._last_call = session.caller.calls + session.max_calls
        self.unverified = 0
        """How many creates failed in a way that may have left an object which nothing can find."""
        self._is_id_sound = False
        self._waits = _MOST_WAITS_IN_VAIN
        self._lag: float | None = None

    @property
    def _described(self) -> Resource:
        self._session.descriptions[self.subject.resource.name] = self.subject.described
        return self.subject.described

    def create(self, picks: Picks, *, is_twin: bool = False) -> Thing | Refusal:
        """Unless it is to be a twin, any earlier object is deleted first."""
        self._count()
        if not is_twin:
            self.clear()
        described, sent = self._described, assembled(self.subject.inputs, picks, self.inventor)
        if not is_twin:
            self.newness.check_before(sent)
        entry = self._journal.add(described, sent, self.inventor.prefix)
        try:
            reply = self._caller.create(described, sent)
        except Unreachable:
            self._journal.close(entry)
            raise
        create = described.operations["create"]
        write = next((each for each in reply.exchanges if is_call_of(create, each)), None)
        write = write or reply.write
        if write is None:
            self._journal.close(entry)
            raise Stop(f"its create could not be sent: {reply.error.splitlines()[0]}")
        calls = calls_in(described, [write])
        if reply.state is None:
            return self._refused(entry, sent, write, calls)
        thing = Thing(entry, dict(picks), sent, sent | _without_nulls(reply.state), calls=calls)
        if not self._find(thing, write):
            return self._lost(thing, is_twin)
        entry.stamps = stamps_of(thing.read.wire, sent)
        # While its envelope is not known, only the whole response has the object.
        answered = [each.body for each in thing.read.exchanges[:1] if each.status == 200]
        shown = thing.read.wire or next(iter(answered), None)
        if not is_twin and not self.newness.is_shown(sent, write.status, shown):
            self._check_by_twin(thing)
        if not self._is_id_sound and all(each.status < 400 for each in reply.exchanges):
            # From now on, a read that finds nothing means that a value has spoilt the object.
            self.subject.hurry()
        self._is_id_sound = True
        self._journal.confirm(entry, described, thing.address)
        self.things.append(thing)
        thing.calls += calls_in(described, thing.read.exchanges[-1:])
        return thing

    def update(
        self, thing: Thing, changes: Picks, described: Resource | None = None
    ) -> Refusal | None:
        """Afterwards `thing.read` may hold an error, if the update has broken the object."""
        self._count()
        described = described or self._described
        picks = thing.picks | changes
        sent, reply = self._send(thing, picks, described)
        writes = [each for each in reply.exchanges if each.method != "GET"]
        calls = calls_in(described, writes)
        if reply.write and reply.write.status in (401, *PASSING):
            raise Stop(f"an update got {reply.write.status or 'no answer'}")
        if reply.error:
            return Refusal(status_of(reply), reply.write and reply.write.body, calls)
        thing.picks, thing.sent = picks, sent
        time.sleep(self._lag or 0)
        if self.read(thing).error:
            self._check_not_moved(thing, reply)
        thing.calls = calls + calls_in(described, thing.read.exchanges[-1:])
        return None

    def _check_not_moved(self, thing: Thing, reply: Reply) -> None:
        """To delete a moved object under its old id would seem to work."""
        described = self._described
        if thing.read.state is not None or is_identified(described, thing.sent):
            return
        address = self._new_address(thing, reply) if thing.read.is_gone else None
        if address is None and not (thing.read.is_gone and self.has_derived_id(thing)):
            return
        self.things.remove(thing)
        thing.entry.address.pop(described.identity[-1], None)
        self._journal.confirm(thing.entry, described, thing.sent)
        if address:
            self._journal.confirm(thing.entry, described, address)
        raise Stop("an update gave its object another id")

    def _new_address(self, thing: Thing, reply: Reply) -> Values | None:
        """The id in the update's answer, or else that of the one new object like it in the list."""
        described, own = self._described, self._described.identity[-1]
        for path, value in places_in(reply.write.body if reply.write else None):
            address = self._identity(thing.address) | {own: value}
            is_own_id = len(path) == 1 and fold(path[0]) == fold(own)
            is_new = is_own_id and not self.newness.was_there(thing.sent, address)
            if is_new and self._caller.read(described, address).state is not None:
                return address
        return self.newness.made_from(thing.sent)

    def _send(self, thing: Thing, picks: Picks, described: Resource) -> tuple[Values, Reply]:
        sent = assembled(self.subject.inputs, picks, self.inventor)
        address = self._identity(thing.address)
        return sent, self._caller.update(described, address | sent, address | thing.sent)

    def wait_for(self, thing: Thing, is_shown: Callable[[], bool]) -> bool:
        """The first change that shows tells how long reads trail writes."""
        pauses, waited = iter(_PAUSES if self._lag is None and self._waits else ()), 0.0
        while not (shown := is_shown()) and (pause := next(pauses, 0)):
            time.sleep(pause)
            waited += pause
            self.read(thing)
        self._waits -= bool(waited and not shown)
        if shown and self._lag is None:
            self._lag = waited * 1.5
        return shown

    def read(self, thing: Thing) -> Reply:
        if self._described.operations["read"]:
            # Given no inputs, the engine tolerates one of another type.
            thing.read = self._caller.read(self._described, self._identity(thing.address))
        return thing.read

    def delete(self, thing: Thing) -> tuple[str, ...]:
        """Returns the call."""
        self.things.remove(thing)
        described = self._described
        if not described.operations["delete"]:
            return ()
        if any(self.is_same(thing, other) for other in self.things):
            self._journal.close(thing.entry)
            return ()
        reply = self._caller.delete(described, thing.address)
        for harmless in self._without_protection(thing):
            if is_deleted(described, reply):
                break
            self._send(thing, harmless, described)
            reply = self._caller.delete(described, thing.address)
        if not is_deleted(described, reply):
            raise Stop(why_not_deleted(reply))
        self._journal.close(thing.entry)
        return calls_in(described, [reply.write] if reply.write else [])

    def _without_protection(self, thing: Thing) -> list[Picks]:
        """One of the probe's own values may be what holds up the delete: a switch, or a list of
        things to wait for."""
        made_up = {each: value for each, value in thing.picks.items() if each.given is None}
        switches = {each: not value for each, value in made_up.items() if isinstance(value, bool)}
        lists: Picks = {
            e: [] for e, v in made_up.items() if isinstance(v, list) and not e.is_needed
        }
        return [thing.picks | changes for changes in (switches, lists) if changes]

    def forget(self, thing: Thing, picks: Picks) -> None:
        """Updates then take these for values that nobody has configured."""
        thing.picks = {each: value for each, value in thing.picks.items() if each not in picks}
        thing.sent = assembled(self.subject.inputs, thing.picks, self.inventor)

    def has_derived_id(self, thing: Thing) -> bool:
        """Whether the server has made its id from one of its values, as a slug is made."""
        own = self._described.identity[-1:]
        is_ours = any(has_prefix(thing.address.get(path), self.inventor.prefix) for path in own)
        return is_ours and own[0] not in thing.sent

    def is_same(self, thing: Thing, other: Thing) -> bool:
        return self._identity(thing.address) == self._identity(other.address)

    def abandon(self, twin: Thing, *, is_made: bool) -> None:
        """For a second create under one name, whose answer had no id."""
        if not is_made or self._remove(twin.entry):
            self.unverified += is_made
            self._journal.close(twin.entry)

    def clear(self) -> None:
        for thing in self.things[::-1]:
            self.delete(thing)

    def _count(self) -> None:
        if self._caller.calls >= self._last_call:
            raise OutOfCalls

    def _identity(self, values: Values) -> Values:
        names = {path.partition(".")[0] for path in self._described.identity}
        return {name: value for name, value in values.items() if name in names}

    def _check_by_twin(self, thing: Thing) -> None:
        """A create that hands out an old object would hand out the same one again."""
        described = self._described
        thing.entry.is_in_doubt = True
        self._journal.confirm(thing.entry, described, thing.address)
        unshown = "nothing shows that its create made a new object"
        if not described.operations["delete"]:
            raise Stop(unshown)
        twin = self.create(thing.picks, is_twin=True)
        if isinstance(twin, Thing) and self.is_same(thing, twin):
            self.things.remove(twin)
            self._journal.close(twin.entry)
            self._journal.close(thing.entry)
            raise Stop(f"{unshown}, since a second one returns it too. It stays ({thing.entry})")
        is_another = isinstance(twin, Thing) and bool(twin.address)
        is_duplicate = isinstance(twin, Refusal) and twin.status in (400, 409, 422)
        if not is_another and not is_duplicate:
            raise Stop(unshown)
        thing.entry.is_in_doubt = False
        self.newness.makes_twins = True
        self.clear()

    def _refused(
        self, entry: Entry, sent: Values, write: Exchange, calls: tuple[str, ...]
    ) -> Refusal:
        # A server that fails halfway may leave the object behind, whatever it answers.
        is_plain = 400 <= write.status < 500
        if write.status == 401:
            self._journal.close(entry)
            where = " or ".join(self._caller.variables) or "the config's provider.auth"
            raise Stop(f"its create got 401: check the credentials in {where}")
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

    def _is_there(self, entry: Entry) -> bool:
        described = self._described
        if not described.operations["read"] or not is_identified(described, entry.values):
            return False
        return self._caller.read(described, entry.values).state is not None

    def _remove(self, entry: Entry) -> str:
        self._session.descriptions[entry.resource] = self._described
        return remove(self._session, entry)

    def _find(self, thing: Thing, write: Exchange) -> bool:
        """Reads it. An id counts only if it does not lead to another object."""
        described, name = self._described, self.subject.name_in(thing.sent)
        has_id = is_identified(described, thing.address)
        has_id = has_id and not self.newness.was_there(thing.sent, thing.address)
        if not described.operations["read"]:
            return has_id
        if has_id:
            read = self.read(thing)
            if not read.is_gone and not is_anothers(thing.entry, described, read.state):
                return True
        own = described.identity[-1] if described.identity else ""
        if not own or "." in own or own in thing.sent:
            return False
        is_named = has_prefix(name, self.inventor.prefix)
        sent_as = self.subject.name_input.field.key if self.subject.name_input else ()
        places = sorted(places_in(write.body), key=lambda p: (not is_id(p[0][-1]), p[0] != sent_as))
        for path, value in places:
            is_key = is_id(path[-1]) or has_prefix(value, self.inventor.prefix)
            is_likely = is_key if is_named else fold(path[-1]) == fold(own)
            if is_likely and isinstance(value, str | int) and value != thing.address.get(own):
                address = self._identity(thing.address) | {own: value}
                if self.newness.was_there(thing.sent, address):
                    continue
                read = self._caller.read(described, address)
                last = read.exchanges[-1] if read.exchanges else None
                is_ours = last and (not is_named or name.lower() in json.dumps(last.body).lower())
                if last and last.status == 200 and is_ours:
                    thing.address[own], thing.read, thing.id_at = value, read, path
                    return True
        return False

    def _lost(self, thing: Thing, is_twin: bool) -> Thing | Refusal:
        """For a create that succeeded, and whose object no read shows."""
        if is_twin:
            thing.address = {}
            return thing
        described, entry = self._described, thing.entry
        was_there = self.newness.was_there(thing.sent, thing.address)
        if self._is_id_sound and thing.read.is_gone and not was_there:
            self._journal.confirm(entry, described, thing.address)
            self.things.append(thing)
            self.delete(thing)
            return Refusal(0, "", thing.calls)
        self._journal.confirm(entry, described, self.newness.made_from(thing.sent) or {})
        fault = self._remove(entry)
        if was_there and fault and not is_identified(described, entry.values):
            self._journal.close(entry)
            theirs = as_text(address_of(described, thing.address, entry.prefix))
            raise Stop(
                f"its create returned an object that was there before ({theirs}), and may have "
                "changed it. Give samples that no object has"
            )
        raise Stop("its create succeeded, and no read shows the object. See id_from and aliases")


def _without_nulls(state: Values) -> Values:
    return {name: value for name, value in state.items() if value is not None}
