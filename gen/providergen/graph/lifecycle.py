"""The operations that make one resource or data source, and the objects that they carry."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from providergen.caching import cached_property
from providergen.graph import intent, payloads, procedures
from providergen.graph.payloads import Payload
from providergen.graph.routes import ANY, Route
from providergen.naming import ID_WORDS, fold, is_id, singular, snake, words
from providergen.spec import Kind, Parameter, SpecOperation
from providergen.vocabulary.identifiers import KEY_NAMES
from providergen.vocabulary.secrets import may_be_secret_name

_LIKENESS_OF_ELEMENT = 0.7


class Doubt(NamedTuple):
    """An operation that is left out, because it may do something else."""

    step: str
    operation: SpecOperation
    instead: str
    """What it may do, such as "address its parent"."""


@dataclass(frozen=True)
class Lifecycle:
    """A data source has `read` alone."""

    create: SpecOperation | None = None
    read: SpecOperation | None = None
    update: SpecOperation | None = None
    delete: SpecOperation | None = None
    doubts: tuple[Doubt, ...] = field(default=(), compare=False)
    answers_with: Literal["parent", "job"] | None = field(default=None, compare=False)
    """What the create returns instead, so that the id in its response is not the new object's."""
    name: str = field(default="", compare=False)
    """What the spec calls the resource, where it says."""
    request_envelope: tuple[str, ...] | None = field(default=None, compare=False)
    response_envelope: tuple[str, ...] | None = field(default=None, compare=False)
    array_at: tuple[str, ...] | None = field(default=None, compare=False)
    """These three are the config's, where it has them."""
    is_written_by_parent: bool = field(default=False, compare=False)
    """It is an element of the array at `array_at`, and its writes are those of what holds that."""
    shared_list: str = field(default="", compare=False)
    """The member of another object, if the resource is nothing but some of its elements."""

    @cached_property
    def operations(self) -> dict[str, SpecOperation]:
        steps = {
            "create": self.create,
            "read": self.read,
            "update": self.update,
            "delete": self.delete,
        }
        return {step: operation for step, operation in steps.items() if operation}

    @property
    def first(self) -> SpecOperation:
        return self.create or self.read or next(iter(self.operations.values()))

    @cached_property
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
    def own_read(self) -> SpecOperation | None:
        return None if self._in_parent else self.read

    @property
    def is_right_above_item(self) -> bool:
        """Whether it is created at `/widgets`, and lives at `/widgets/{id}`."""
        return self.item_route.template == (*self.route.template, ANY)

    @cached_property
    def key(self) -> Parameter | None:
        """What addresses it in the read's query or body, where no path does."""
        if not self.create or not self.read:
            return None
        if any(Route.of(call.path).is_item for call in self.operations.values()):
            return None
        subject, step, noun = procedures.procedure_of(self.read.path)
        is_beside = subject == procedures.procedure_of(self.create.path).subject
        return procedures.key_of(self.read, noun) if step == "read" and is_beside else None

    def takes_key(self, operation: SpecOperation) -> bool:
        """Whether a call is told which object is meant, as the read is."""
        other = procedures.key_of(operation, self.noun)
        if not self.key or not other:
            return False
        return len({fold(key.name).removeprefix(fold(self.noun)) for key in (self.key, other)}) == 1

    @cached_property
    def _in_parent(self) -> Payload | None:
        """The list that holds it, where the read is its parent's, as for a firewall's rule."""
        if not self.create or not self.read:
            return None
        home, collection = Route.of(self.read.path), Route.at(self.route.collection)
        if self.is_written_by_parent:
            parent = payloads.returned(self.read.response, home.noun)
            inside = payloads.elements_at(self.read.response, self.array_at)
            if parent and not inside:
                inside = payloads.elements_at(
                    parent.body, (*parent.envelope, *(self.array_at or ()))
                )
            return inside or payloads.listed(self.read.response, home.noun)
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
        if self.is_written_by_parent and self.array_at:
            return singular(snake(self.array_at[-1]))
        if self.key:
            return procedures.procedure_of(self.first.path).noun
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
        if one and (self.key or (is_singleton and not route.is_item)):
            return one
        if many and not (one and one.envelope) and self._is_array_of_one(many):
            return many._replace(array=None)
        if one and not many and self._lists_its_items(route):
            return one._replace(array=one.schema)  # The spec gives the type of one element.
        if one and route.is_item and not (is_named_list and not one.envelope and self._sends_one):
            return one
        return many or one

    def _is_array_of_one(self, many: Payload) -> bool:
        """Whether a read that takes the id of what a create has made wraps that in an array."""
        if not self.create or not self.read:
            return False
        route = Route.of(self.read.path)
        if not route.is_item or route.template[:-1] != self.route.template:
            return False
        parameter = route.parameters[-1][0]
        *owner, last = words(parameter) or ("",)
        if not fold(self.noun).endswith("".join(owner)) or last not in (*ID_WORDS, *KEY_NAMES):
            return False
        request = self.create.request
        sent = payloads.listed(request, self.noun) or payloads.sent(request, self.noun, many)
        if not sent or payloads.likeness(sent.names, many.names) < _LIKENESS_OF_ELEMENT:
            return False
        has_id = not many.names.isdisjoint(ID_WORDS)
        if fold(parameter) in ID_WORDS or (is_id(parameter) and fold(parameter) not in sent.names):
            return has_id or fold(parameter) in many.names
        # Objects with ids of their own may share a key that the create is given.
        return not has_id and not many.names.isdisjoint({fold(parameter), last})

    def _lists_its_items(self, read: Route) -> bool:
        is_collection = self.create and read.template == self.route.template and read.is_plural
        return bool(is_collection) and self.item_route.is_item and read.lies_above(self.item_route)

    def _in_stated_envelope(self, operation: SpecOperation) -> Payload | None:
        """None if the spec leaves the envelope out, even where a field has the envelope's name."""
        if self.response_envelope is None:
            return self._marked_entity(operation)
        found = payloads.at(operation.response, self.response_envelope)
        request = self.create.request if self.create and not self.request_envelope else None
        is_field = found and not found.names and payloads.at(request, self.response_envelope)
        return None if is_field and self.response_envelope else found

    def _marked_entity(self, operation: SpecOperation) -> Payload | None:
        """Not where the create sends that object among other fields, which would be lost."""
        if not self.name:
            return None
        found = payloads.entity_within(operation.response, self.name)
        sent = self.create.request.schema.properties if self.create and self.create.request else {}
        return None if found and found.envelope[:1] in sent and len(sent) > 1 else found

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
        if payloads.sent_in_array(self.create.request) or self._among_others(self.create):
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
        if not whole or whole.array or self.request_envelope is not None:
            return whole
        return payloads.beside_siblings(whole, known) or whole

    @cached_property
    def deleted(self) -> Payload | None:
        """What a delete sends. `array` is set where it goes as an array of one."""
        request = self.delete.request if self.delete else None
        return self._sent(self.delete) or payloads.sent_in_array(request)

    def _sent(self, operation: SpecOperation | None) -> Payload | None:
        if not operation:
            return None
        request = operation.request
        stated = self._among_others(operation) or payloads.at(request, self.request_envelope)
        return stated or payloads.sent(request, self.noun, self.returned)

    def _among_others(self, write: SpecOperation) -> Payload | None:
        """The object, where a write to its collection takes an array of such objects."""
        request, route, stored = write.request, Route.of(write.path), self.stored
        if self.array_at is not None:
            return payloads.elements_at(request, self.array_at)
        if not request or request.schema.broken or not stored or self.request_envelope is not None:
            return None
        if route.is_item or not self.item_route.is_item or route.template != self.route.template:
            return None
        if request.schema.kind is Kind.ARRAY:
            sent = payloads.sent_in_array(request)
        else:
            sent = payloads.listed(request, self.noun)
        if not sent or stored.names.intersection(map(fold, sent.envelope)):
            return None
        if any(member.required for member in sent.siblings):
            return None
        return sent if payloads.likeness(sent.names, stored.names) >= _LIKENESS_OF_ELEMENT else None


def is_unreadable(operation: SpecOperation) -> bool:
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
