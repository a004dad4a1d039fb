"""The operations that make one resource or data source, and the objects that they carry."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from providergen.graph import intent, payloads
from providergen.graph.payloads import Payload
from providergen.graph.routes import ANY, Route
from providergen.naming import ID_WORDS, singular, snake
from providergen.spec import Operation
from providergen.vocabulary.secrets import may_be_secret_name


class Doubt(NamedTuple):
    """An operation that is left out, because it may do something else."""

    step: str
    operation: Operation
    instead: str
    """What it may do, such as "address its parent"."""


@dataclass(frozen=True)
class Lifecycle:
    """A data source has `read` alone."""

    create: Operation | None = None
    read: Operation | None = None
    update: Operation | None = None
    delete: Operation | None = None
    doubts: tuple[Doubt, ...] = field(default=(), compare=False)
    answers_with: Literal["parent", "job"] | None = field(default=None, compare=False)
    """What the create returns instead, so that the id in its response is not the new object's."""
    name: str = field(default="", compare=False)
    """What the spec calls the resource, where it says."""
    request_envelope: tuple[str, ...] | None = field(default=None, compare=False)
    response_envelope: tuple[str, ...] | None = field(default=None, compare=False)
    """These two are the config's, where it has them."""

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
        routes = [Route.of(op.path) for op in (self.own_read, self.delete, self.update) if op]
        items = [route for route in routes if route.is_item]
        below = (route for route in items if route.outline[:-1] == items[0].outline)
        if items:
            return next(below, items[0])
        read = Route.of(self.read.path) if self.read and self.create else self.route
        if read.template[:-2] == self.route.template and read.template[-2:-1] == (ANY,):
            return Route(read.template[:-1], read.parameters)  # It is read at `/{id}/details`.
        return self.route

    @property
    def own_read(self) -> Operation | None:
        return None if self._in_parent else self.read

    @cached_property
    def _in_parent(self) -> Payload | None:
        """The list that holds it, where the read is its parent's, as for a firewall's rule."""
        if not self.create or not self.read:
            return None
        home, collection = Route.of(self.read.path), Route(self.route.collection, ())
        if not home.is_item or home.outline != collection.outline[:-1]:
            return None
        if collection.adds_child_of(home):
            return None
        parent = payloads.returned(self.read.response, home.noun)
        return payloads.list_within(parent, self.noun) if parent else None

    @cached_property
    def is_nested(self) -> bool:
        """Whether it is created under another of its kind, and then lives where that one does."""
        create, item = self.create, self.item_route
        if not create or create.method != "POST" or not item.is_item:
            return False
        if self.route.adds_child_of(item):
            return True
        sent, stored = self.created, self.stored
        is_same = bool(sent and stored and sent.schema.identity == stored.schema.identity)
        is_below = item.lies_above(self.route) and not self.route.is_item
        return is_below and is_same and intent.says_create(create)

    @cached_property
    def noun(self) -> str:
        is_search = not self.create and intent.searches(self.first)
        return self.first.noun or (self.route.queried if is_search else self.route).noun

    @cached_property
    def stored(self) -> Payload | None:
        """What a read returns."""
        if self.read is None or self._in_parent:
            return self._in_parent
        request = self.create.request if self.create else None
        one = payloads.returned(self.read.response, self.noun, request)
        route = Route.of(self.read.path)
        is_singleton = self.create and self.item_route.template == route.template and self.update
        many = payloads.listed(self.read.response, self.noun)
        stated = self._in_stated_envelope(self.read)
        if stated and (route.is_item or not many):
            return stated
        is_named_list = many and [singular(snake(key)) for key in many.envelope] == [self.noun]
        if one and (is_singleton and not route.is_item):
            return one
        if one and route.is_item and not (is_named_list and not one.envelope and self._sends_one):
            return one
        return many or one

    def _in_stated_envelope(self, operation: Operation) -> Payload | None:
        """None if the spec leaves the envelope out, even where a field has the envelope's name."""
        found = payloads.at(operation.response, self.response_envelope)
        request = self.create.request if self.create and not self.request_envelope else None
        is_field = found and not found.names and payloads.at(request, self.response_envelope)
        return None if is_field and self.response_envelope else found

    @property
    def _sends_one(self) -> bool:
        """False where the create takes a list under the resource's own noun too."""
        return not (self.create and payloads.listed(self.create.request, self.noun))

    @cached_property
    def reply(self) -> Payload | None:
        """What a create returns, unless that is something else, such as a job to wait for."""
        if self.create is None or self.answers_with:
            return None
        reply = self._in_stated_envelope(self.create)
        reply = reply or payloads.returned(self.create.response, self.noun, self.create.request)
        if payloads.sent_in_array(self.create.request):
            reply = payloads.listed(self.create.response, self.noun) or reply
        if reply and self.stored and not _is_same_thing(reply, self.stored):
            return None
        return reply

    @property
    def returned(self) -> Payload | None:
        return self.stored or self.reply

    @cached_property
    def created(self) -> Payload | None:
        """What a create sends. `array` is set where it goes as an array of one."""
        request = self.create.request if self.create else None
        if request and payloads.is_undescribed(request) and self.item_route.is_item:
            # The update's body is the best description that there is.
            like = self._sent(self.update)
            return like._replace(body=request) if like else None
        return self._sent(self.create) or payloads.sent_in_array(request)

    @cached_property
    def updated(self) -> Payload | None:
        whole = self._sent(self.update)
        known = [payload for payload in (self.created, self.returned) if payload]
        if not whole or self.request_envelope is not None:
            return whole
        return payloads.beside_siblings(whole, known) or whole

    @cached_property
    def deleted(self) -> Payload | None:
        """What a delete sends. `array` is set where it goes as an array of one."""
        request = self.delete.request if self.delete else None
        return self._sent(self.delete) or payloads.sent_in_array(request)

    def _sent(self, operation: Operation | None) -> Payload | None:
        if not operation:
            return None
        request = operation.request
        stated = payloads.at(request, self.request_envelope)
        return stated or payloads.sent(request, self.noun, self.returned)


def is_unreadable(operation: Operation) -> bool:
    bodies = (operation.request, operation.response)
    return bool(operation.broken) or any(body and body.schema.broken for body in bodies)


def _is_same_thing(reply: Payload, stored: Payload) -> bool:
    common_to_all = {*ID_WORDS, "href", "url", "status", "state", "createdat", "updatedat"}
    if len(reply.names) <= 2 and reply.names & stored.names:
        return True
    if any(map(may_be_secret_name, reply.names - stored.names)):
        return True  # It hands out the new object's secret, which nothing else will.
    own = reply.names - common_to_all, stored.names - common_to_all
    return not all(own) or payloads.likeness(*own) >= 0.5
