"""A generated resource, beside what the spec says of it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from providergen.graph import Lifecycle
from providergen.infer.fields import Field, descendants
from providergen.model import Attribute, Checks, Flag, Operation, Resource, Type, walk
from providergen.spec import Kind, Schema, SpecOperation
from providergen.spec.wire import Steps
from providergen.values.samples.sampler import Advice
from providergen.values.samples.scalars import scalars
from providergen.values.samples.schemas import checks_of, invent


class OperationUse(NamedTuple):
    step: str
    """`create`, `read`, `update`, `delete`, `updates`, `list` or `job`."""
    operation: SpecOperation
    settings: Operation
    """What the spec, the config and the observations say of how it is called."""


@dataclass(frozen=True, eq=False)
class VerifiedResource:
    resource: Resource
    """As generated: its flags are what is on trial."""
    root: Field
    """Only its operations, parameters and schemas are used, and none of its answers."""
    data_sources: tuple[Resource, ...] = ()
    """Those that make its read or its list."""

    @property
    def name(self) -> str:
        return self.resource.name

    @property
    def lifecycle(self) -> Lifecycle:
        return self.root.subject.lifecycle

    @cached_property
    def attributes(self) -> dict[str, Attribute]:
        return dict(walk(self.resource.attributes))

    @cached_property
    def fields(self) -> dict[str, Field]:
        return {field.path: field for field in descendants(self.root)}

    @cached_property
    def uses(self) -> list[OperationUse]:
        """Each call that the provider may make about the object itself."""
        resource, discovery = self.resource, self.root.subject.context.discovery
        further = [
            *(("updates", update) for update in resource.updates),
            ("list", resource.listing),
        ]
        first = resource.before_delete
        others = [("job", resource.job_read), ("updates", None if first and first.sets else first)]
        uses = []
        for step, call in (*resource.operations.items(), *further, *others):
            operation = discovery.operation(call.method, call.path) if call else None
            if call and operation:
                uses.append(OperationUse(step, operation, call))
        return uses

    @cached_property
    def advice(self) -> dict[str, Advice]:
        return {path: _advice(field) for path, field in self.fields.items()}

    @cached_property
    def spanning_samples(self) -> list[str]:
        """The samples whose slashes separate the segments of a path."""
        given = (
            self.advice[p] for p, attribute in self.attributes.items() if attribute.keep_slashes
        )
        return [v.strip("/") for a in given for v in (a.created, a.updated) if isinstance(v, str)]

    def attribute_at(self, steps: Steps) -> str | None:
        """The deepest attribute on this way into a body, from inside its envelope."""
        holder, keys = self.root, [step for step in steps if isinstance(step, str)]
        found = next(_leading(holder, keys), None)
        while found:
            holder, length = found
            keys = keys[length + holder.shape.is_map :]
            found = next(_leading(holder, keys), None)
        return holder.path or next(iter(keys), None)

    def attribute_for(self, parameter: str) -> str | None:
        operations = filter(None, self.resource.operations.values())
        arguments = (argument for operation in operations for argument in operation.arguments)
        return next(
            (argument.attribute for argument in arguments if argument.name == parameter), None
        )


def is_removable(attribute: Attribute) -> bool:
    """Whether to leave it out of a configuration asks an update to remove it."""
    if attribute.upload or attribute.upload_for:
        return False
    is_cleared = attribute.flag is Flag.OPTIONAL_COMPUTED and bool(attribute.clear)
    parts = (part for _, part in walk([attribute]) if part.flag.is_settable)
    is_fixed = any(part.replace or part.on_change or part.write_only_for for part in parts)
    return (attribute.flag is Flag.OPTIONAL or is_cleared) and not is_fixed


def _leading(holder: Field, keys: list[str]) -> Iterator[tuple[Field, int]]:
    for field in holder.members:
        for side in field.sides.values():
            if tuple(keys[: len(side.key)]) == side.key:
                yield field, len(side.key)


def _advice(field: Field) -> Advice:
    advice, override = _from_spec(field), field.override
    if override and override.sample is not None:
        return Advice(override.sample, override.sample_update)
    if override and override.sample_update is not None:
        return replace(advice, updated=override.sample_update)
    return advice


def _from_spec(field: Field) -> Advice:
    schemas = [field.shape.schema]
    schemas += [field.update.schema] if field.update else []
    schemas += [parameter.schema for _, parameter in field.binding.uses] if field.binding else []
    if field.shape.type is Type.JSON:
        return Advice(*_json_values(field.shape.schema, field.wire_name))
    for _ in field.shape.elements:
        schemas = [schema.element for schema in schemas if schema.element]
    kind = field.shape.innermost_type
    schemas = [schema for schema in schemas if schema.kind.value == kind.value]
    if not schemas or not kind.is_scalar:
        return Advice()
    format = next(filter(None, (schema.format for schema in schemas)), "")
    checks = _strictest(list(map(checks_of, schemas)))
    is_met = next(scalars(kind, checks), None) is not None
    return Advice(format=format, checks=checks if is_met else None)


def _strictest(all_checks: list[Checks]) -> Checks:
    """A value may travel in the create, in the update and in a path."""
    enums = [checks.enum for checks in all_checks if checks.enum]
    return Checks(
        enum=tuple(v for v in enums[0] if all(v in other for other in enums)) if enums else (),
        minimum=max((c.minimum for c in all_checks if c.minimum is not None), default=None),
        maximum=min((c.maximum for c in all_checks if c.maximum is not None), default=None),
        pattern=next(filter(None, (checks.pattern for checks in all_checks)), ""),
    )


def _json_values(schema: Schema, name: str) -> tuple[Any, ...]:
    if schema.kind is Kind.ANY and schema.kinds <= {Kind.ANY, Kind.OBJECT}:
        return ()
    return tuple(invent(schema, name, turn, as_input=True) for turn in range(2))
