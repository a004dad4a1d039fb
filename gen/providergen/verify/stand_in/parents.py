"""The parents of a resource that lives in a list in their bodies."""

from copy import deepcopy
from itertools import count
from typing import Any

from providergen.document import dig
from providergen.spec.wire import wrapped
from providergen.traffic.routing import Match
from providergen.values.samples.schemas import invent
from providergen.verify.stand_in import records
from providergen.verify.stand_in.parts import change_parts, is_marked
from providergen.verify.stand_in.places import JsonObject
from providergen.verify.stand_in.replies import StandInReply
from providergen.verify.verified_resource import VerifiedResource


class Parents:
    """Every parent exists, with an empty list at first."""

    def __init__(self, subject: VerifiedResource) -> None:
        self.subject, lifecycle = subject, subject.lifecycle
        self._lists: dict[str, list[Any]] = {}
        self._turns = count(10)
        stored = lifecycle.stored.schema if lifecycle.stored else None
        shared = stored.member(lifecycle.shared_list) if stored else None
        self._element = shared.schema.element if shared else stored
        self._key = [subject.fields[path] for path in subject.resource.identity]

    @property
    def hold_any(self) -> bool:
        return any(self._lists.values())

    def answer(self, match: Match) -> StandInReply:
        stored = self._lists.setdefault(match.call.path, [])
        operations, name = self.subject.resource.operations, self.subject.lifecycle.shared_list
        read, update, delete = operations["read"], operations["update"], operations["delete"]
        if not read or not update or not delete:
            return StandInReply(501, {"message": "the stand-in needs all four calls for this"})
        if match.call.method == "GET":
            shown = {name: deepcopy(stored)} if name else deepcopy(stored)
            return StandInReply(200, wrapped(shown, read.response_envelope))
        if name:
            body: JsonObject = {name: stored}
            change_parts(body, match, update, self.subject)
            stored[:] = body[name]
        else:
            sent = dig(match.call.sent, update.array_at) or []
            stored[:] = (
                [] if update.whole_list else [e for e in stored if not self._is_among(e, sent)]
            )
            stored += [e for e in sent if not delete.fields or not is_marked(e, delete.fields)]
        stored[:] = map(self._completed, stored)
        return StandInReply(204)

    def _is_among(self, element: Any, others: list[Any]) -> bool:
        names = [field.wire_name for field in self._key if field.sides]
        return any(all(element.get(name) == other.get(name) for name in names) for other in others)

    def _completed(self, element: Any) -> Any:
        for field in (field for field in self._key if field.sides and not field.binding):
            if element.get(field.wire_name) is None:
                turn = next(self._turns)
                element[field.wire_name] = invent(field.shape.schema, field.wire_name, turn)
        return records.visible(element, self._element)
