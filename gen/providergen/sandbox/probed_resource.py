"""One resource, described so that the engine sends just what an experiment asks for."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from providergen.document import dig
from providergen.infer.fields import Field, descendants
from providergen.model import Attribute, Flag, Resource, Type, Wire
from providergen.naming import ID_WORDS, fold, is_id
from providergen.observations.learner import Settings
from providergen.observations.records import Record
from providergen.sandbox.inputs import Input, inputs_of, is_taken_by_update
from providergen.sandbox.journal import is_name
from providergen.sandbox.suggestions import is_ssh_key
from providergen.values.samples.nesting import Values
from providergen.vocabulary.identifiers import NAME_FIELDS

Infer = Callable[[Record], tuple[Field, Resource]]
# The provider waits longer, but each value that a read never shows may cost this much.
_SHORT_LAG_SECONDS, _LONG_LAG_SECONDS = 1, 8


class ProbedResource:
    def __init__(self, infer: Infer, record: Record) -> None:
        """The record's facts are those that make an input of what the spec has as an output."""
        self.infer, self._facts = infer, record.facts
        self.root, self.resource = infer(record)
        self._wired = self.resource
        self.inputs = inputs_of(self.root, self.resource.attributes, self.resource.variants)
        self.all = [input_ for top in self.inputs for input_ in (top, *top.below())]
        self.by_path = {input_.path: input_ for input_ in self.all}
        ids = [e for e in self.inputs if e.given is not None and fold(e.path) in ID_WORDS]
        for input_ in self.all:
            input_.is_beside_real_id = any(not own.field.is_parameter for own in ids)
        self.filled: set[Input] = set()
        """What the server was seen to fill in, which a plan leaves unknown."""
        self.omitted: set[Input] = set()
        """What a create was seen to do without."""
        self._lag = _SHORT_LAG_SECONDS
        self.described = self.opened()

    def wait_longer_for_reads(self) -> None:
        """For an API whose reads have been seen to trail its writes."""
        self._lag = _LONG_LAG_SECONDS
        self.described = self.opened()

    @property
    def name_input(self) -> Input | None:
        """What tells its objects apart before they have an id."""
        own = [p for p in self.resource.identity if p in self.by_path][-1:]
        own = [p for p in own if self.by_path[p].field.is_identifier]
        own = [p for p in own if self.by_path[p].is_needed or is_name(p.rpartition(".")[2])]
        texts = [input_ for input_ in self.inputs if input_.attribute.type is Type.STRING]
        texts = [e for e in texts if e.field.create and not e.attribute.checks.enum]
        texts = [text for text in texts if not is_ssh_key(text, text.field.description)]
        named = [text.path for name in NAME_FIELDS for text in texts if fold(text.path) == name]
        needed = [e.path for e in texts if e.is_needed and not is_id(e.path) and e.given is None]
        others = [e.path for e in texts if is_name(e.path) and e.may_be_invented]
        others.sort(key=lambda path: self.by_path[path].attribute.deprecated)
        listed = [text.path for text in texts if text.path in self.resource.wire.match_by[:1]]
        likeliest_first = (*own, *listed, *named, *needed, *others)
        return self.by_path[likeliest_first[0]] if likeliest_first else None

    def name_in(self, values: Values) -> Any:
        name = self.name_input
        return dig(values, name.path.split(".")) if name else None

    def is_address(self, input_: Input) -> bool:
        return any(f"{path}.".startswith(f"{input_.path}.") for path in self.resource.identity)

    def aliases_to(self, field: Field) -> dict[str, str]:
        """What would make the field fill the parameter that tells its objects apart."""
        own = [f.binding for f in descendants(self.root) if f.binding and f.is_identifier]
        if field.binding or not own or "create" in own[-1].steps:
            return {}
        return {parameter.name: field.wire_name for _, parameter in own[-1].uses}

    def rewire(self, settings: Settings) -> None:
        """For settings that leave the attributes as they are."""
        self._wired = self.infer(Record(self._facts, settings))[1]
        self.described = self.opened()

    def opened(self, changes: Mapping[Input, dict[str, Any]] | None = None) -> Resource:
        """Nothing replaces, has a default or is checked for first. Everything is read back."""

        def opened(attribute: Attribute, path: str) -> Attribute:
            input_ = self.by_path.get(path)
            if input_ is None:
                return attribute
            members = tuple(opened(a, f"{path}.{a.name}") for a in attribute.attributes)
            attribute = replace(attribute, attributes=members, default=None)
            if input_.field.binding or self.is_address(input_):
                return attribute
            steps = {*attribute.carried_by, "read"}
            steps |= {"create"} if input_.field.create else set()
            is_updated = is_taken_by_update(input_, self.resource)
            if is_updated:
                steps |= {"update"} if input_.field.update else set()
            flag = Flag.OPTIONAL_COMPUTED if input_ in self.filled else Flag.OPTIONAL
            is_required = attribute.flag is Flag.REQUIRED and input_ not in self.omitted
            return replace(
                attribute,
                flag=Flag.REQUIRED if is_required else flag,
                carried_by=tuple(sorted(steps)),
                replace=attribute.replace and not is_updated,
                **(changes or {}).get(input_, {}),
            )

        wire = self._wired.wire
        lag = self._lag if wire.lag_seconds == Wire().lag_seconds else wire.lag_seconds
        return replace(
            self._wired,
            attributes=tuple(opened(a, a.name) for a in self._wired.attributes),
            wire=replace(wire, adopt_existing=True, lag_seconds=lag),
        )
