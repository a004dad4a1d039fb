"""The operations that make one resource or data source, and the objects that they carry."""

from dataclasses import dataclass
from functools import cached_property

from providergen.graph import payloads
from providergen.graph.payloads import Payload
from providergen.graph.routes import Route
from providergen.naming import ID_WORDS, singular, snake
from providergen.spec import Operation


@dataclass(frozen=True)
class Lifecycle:
    """A data source has `read` alone."""

    create: Operation | None = None
    read: Operation | None = None
    update: Operation | None = None
    delete: Operation | None = None

    @cached_property
    def operations(self) -> dict[str, Operation]:
        steps = {
            "create": self.create,
            "read": self.read,
            "update": self.update,
            "delete": self.delete,
        }
        return {step: operation for step, operation in steps.items() if operation}

    @property
    def first(self) -> Operation:
        return next(iter(self.operations.values()))

    @property
    def route(self) -> Route:
        return Route.of(self.first.path)

    @cached_property
    def item_route(self) -> Route:
        """Where one instance lives once it exists."""
        routes = [Route.of(op.path) for op in (self.read, self.delete, self.update) if op]
        items = [route for route in routes if route.is_item]
        below = (route for route in items if route.outline[:-1] == items[0].outline)
        return next(below, items[0]) if items else self.route

    @cached_property
    def noun(self) -> str:
        return self.first.noun or self.route.noun

    @cached_property
    def stored(self) -> Payload | None:
        """What a read returns."""
        if self.read is None:
            return None
        request = self.create.request if self.create else None
        one = payloads.returned(self.read.response, self.noun, request)
        route = Route.of(self.read.path)
        is_singleton = self.create and self.item_route.template == route.template and self.update
        many = payloads.listed(self.read.response, self.noun)
        is_named_list = many and [singular(snake(key)) for key in many.envelope] == [self.noun]
        if one and (is_singleton and not route.is_item):
            return one
        if one and route.is_item and not (is_named_list and not one.envelope and self._sends_one):
            return one
        return many or one

    @property
    def _sends_one(self) -> bool:
        """False where the create takes a list under the resource's own noun too."""
        return not (self.create and payloads.listed(self.create.request, self.noun))

    @cached_property
    def reply(self) -> Payload | None:
        """What a create returns, unless that is something else, such as a job to wait for."""
        if self.create is None:
            return None
        reply = payloads.returned(self.create.response, self.noun, self.create.request)
        if reply and self.stored and not _is_same_thing(reply, self.stored):
            return None
        return reply

    @property
    def returned(self) -> Payload | None:
        return self.stored or self.reply

    @cached_property
    def created(self) -> Payload | None:
        return payloads.sent(self.create.request, self.noun, self.returned) if self.create else None

    @cached_property
    def updated(self) -> Payload | None:
        return payloads.sent(self.update.request, self.noun, self.returned) if self.update else None


def is_unreadable(operation: Operation) -> bool:
    bodies = (operation.request, operation.response)
    return bool(operation.broken) or any(body and body.schema.broken for body in bodies)


def _is_same_thing(reply: Payload, stored: Payload) -> bool:
    common_to_all = {*ID_WORDS, "href", "url", "status", "state", "createdat", "updatedat"}
    if len(reply.names) <= 2 and reply.names & stored.names:
        return True
    own = reply.names - common_to_all, stored.names - common_to_all
    return not all(own) or payloads.likeness(*own) >= 0.5
