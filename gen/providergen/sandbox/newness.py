"""The evidence that a create makes a new object, and takes over none of the user's."""

import json
from collections import Counter
from typing import Any

from providergen.document import dig
from providergen.model import Type, walk
from providergen.naming import fold
from providergen.observations.records import WirePath
from providergen.sandbox.answers import Stop
from providergen.sandbox.cleanup import is_in_journal
from providergen.sandbox.descriptions import nested
from providergen.sandbox.inputs import Input
from providergen.sandbox.inventory import Listed, ListSnapshot
from providergen.sandbox.journal import has_prefix
from providergen.sandbox.ownership import identity_of, is_identified, is_marked
from providergen.sandbox.probed_resource import ProbedResource
from providergen.sandbox.session import Session
from providergen.traffic.settings import places_in
from providergen.values.samples.nesting import Values

_MAY_BE_KEYS = (Type.STRING, Type.INTEGER, Type.NUMBER)


class Newness:
    def __init__(self, session: Session, probed: ProbedResource, has_own_parent: bool) -> None:
        self._session, self._probed, self._has_own_parent = session, probed, has_own_parent
        self.prefix = session.inventor.prefix
        self._existing: list[Listed] | None = None
        """The list as it was before the last create."""
        self.makes_twins = False
        """Whether a second create with the same values was seen not to return the first object."""

    def avoided(self, input_: Input) -> list[Any]:
        """The values that just one of the user's objects has. Any of them may be what the server
        knows that object by, so that a create with it overwrites the object."""
        is_key = input_.attribute.type in _MAY_BE_KEYS and len(input_.attribute.checks.enum) != 1
        return [value for value, count in self._in_use(input_).items() if is_key and count == 1]

    def shared(self, input_: Input) -> list[Any]:
        """The values that several of the user's objects have, so that none is known by one."""
        return [value for value, count in self._in_use(input_).most_common() if count > 1]

    def _in_use(self, input_: Input) -> Counter[Any]:
        if input_.field.is_in_collection or self._has_own_parent:
            return Counter()
        given = {e.path: e.given for e in self._probed.all if e.is_leaf and not e.is_in_sample}
        theirs = self._collection(nested(given)).before or []
        values = (dig(item.values, input_.path.split(".")) for item in theirs)
        return Counter(value for value in values if isinstance(value, str | int | float))

    def in_list(self, sent: Values) -> tuple[WirePath, Any] | None:
        """Where the list's first page has its items, and the one that has this made-up name."""
        collection, name = self._collection(sent), self._probed.name_in(sent)
        if not self._is_named(sent):
            return None
        collection.now()
        page = collection.first_page
        for place, items in (((), page), *places_in(page)):
            if not isinstance(items, list):
                continue
            for item in items:
                if isinstance(item, dict) and name.lower() in json.dumps(item).lower():
                    return place, item
        return None

    def is_list_unreadable(self, sent: Values) -> bool:
        """Whether it answers, and the engine finds no items in that."""
        collection = self._collection(sent)
        return (
            collection.status == 200 and collection.first_page is not None and not collection.now()
        )

    def check_before(self, sent: Values) -> None:
        """Lists, and raises Stop if the create might take over an object of the user's."""
        collection = self._collection(sent)
        self._existing = collection.before
        if self._existing is not None and not self._is_named(sent):
            # Only the list can tell it from what somebody else has made in the meantime.
            self._existing = collection.now()
        if not self._has_own_parent and not self._is_absent(sent):
            raise Stop("no read shows that the object is absent, so it might be one of yours")

    def was_there(self, sent: Values, address: Values) -> bool:
        """Whether the id that the server gave is that of an object from before the create."""
        described = self._probed.described
        if is_identified(described, sent) or not is_identified(described, address):
            return False
        return any(item.has_identity(described, address) for item in self._existing or ())

    def is_shown(self, sent: Values, status: int, shown: Any) -> bool:
        """Whether anything shows that a created object is new, given that it `was_there` not."""
        is_checked = self._existing is not None or is_identified(self._probed.described, sent)
        is_vouched_for = status == 201 or self._has_own_parent or self.makes_twins
        return is_checked or is_vouched_for or is_marked(shown, self.prefix)

    def made_from(self, sent: Values, was_refused: bool = False) -> Values | None:
        """For a write that gave no id: the one new object in the list that has these values.

        After a refusal it must have the name too, since the refusal may mean that somebody else
        was first. An object with a made-up name is found by that, which costs less."""
        described, name = self._probed.described, self._probed.name_in(sent)
        if self._existing is None or is_identified(described, sent):
            return None
        if was_refused and (name is None or self._is_named(sent)):
            return None
        old = {item.key for item in self._existing}
        found = [
            item.values
            for item in self._collection(sent).now() or ()
            if item.key not in old
            and is_identified(described, item.values)
            and not is_in_journal(self._session, described, item)
            and self._agrees(sent, item)
        ]
        return found[0] if len(found) == 1 else None

    def _agrees(self, sent: Values, item: Listed) -> bool:
        if is_marked(item.wire, self.prefix):
            return True
        if self._is_named(sent):
            return False
        name, agreements = self._probed.name_in(sent), []
        if name is not None:
            return fold(str(name)) == fold(str(self._probed.name_in(item.values)))
        for path, attribute in walk(self._probed.described.attributes):
            ours, theirs = (dig(values, path.split(".")) for values in (sent, item.values))
            if attribute.type.is_scalar and attribute.location == "body" and ours is not None:
                agreements.append(ours == theirs)
        return bool(agreements) and all(agreements)

    def _is_absent(self, sent: Values) -> bool:
        described, caller = self._probed.described, self._session.caller
        if is_identified(described, sent):
            if any(has_prefix(part, self.prefix) for part in identity_of(described, sent)):
                return True
            return bool(described.operations["read"]) and caller.read(described, sent).is_gone
        if self._is_named(sent):
            return True
        if self._probed.name_in(sent) is None and not described.wire.create_overwrites:
            return True
        found = caller.find(described, sent)
        return not found.error and not found.state

    def _is_named(self, sent: Values) -> bool:
        return has_prefix(self._probed.name_in(sent), self.prefix)

    def _collection(self, values: Values) -> ListSnapshot:
        return self._session.inventory.before_creating(self._probed.described, values)
