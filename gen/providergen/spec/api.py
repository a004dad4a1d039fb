"""The normalised API."""

from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache
from typing import Any, NamedTuple

from providergen.caching import cached_property
from providergen.document import Place
from providergen.findings import Finding
from providergen.naming import fold
from providergen.spec.definition import Definitions
from providergen.spec.files import BrokenPart, Files
from providergen.spec.keywords import Kind, Scalar
from providergen.spec.properties import Property
from providergen.spec.schema import Schema
from providergen.vocabulary.envelopes import REMARK_FIELDS

FILE_MEMBER = "content"
"""The name of a file that is a whole body."""


class Encoding(StrEnum):
    """How a body is written, the most useful first."""

    JSON = "json"
    MERGE_PATCH = "merge_patch"
    JSON_PATCH = "json_patch"
    FORM = "form"
    MULTIPART = "multipart"
    OTHER = "other"

    @classmethod
    @cache
    def of(cls, media_type: str) -> "Encoding":
        telltales = {
            "json-patch": cls.JSON_PATCH,
            "merge-patch": cls.MERGE_PATCH,
            "json": cls.JSON,
            "*/*": cls.JSON,
            "form-urlencoded": cls.FORM,
            "multipart/": cls.MULTIPART,
        }
        return next((e for word, e in telltales.items() if word in media_type.lower()), cls.OTHER)


class Example(NamedTuple):
    value: Any
    at: Place


@dataclass(frozen=True, eq=False)
class Body:
    schema: Schema
    media_type: str
    stated_examples: tuple[Example, ...] = ()
    is_required: bool = False
    styles: dict[str, str] = field(default_factory=dict)
    """For a form, the styles that its fields state: as in `Parameter.style`, or `json`."""
    description: str = ""

    @cached_property
    def encoding(self) -> Encoding:
        """Specs label JSON Patch as plain JSON and the reverse, so the shape decides."""
        declared = Encoding.of(self.media_type)
        if declared not in (Encoding.JSON, Encoding.JSON_PATCH):
            return declared
        if _is_patch(self.schema) or self.patch_envelope:
            return Encoding.JSON_PATCH
        return Encoding.JSON if self.schema.kind is Kind.OBJECT else declared

    @cached_property
    def patch_envelope(self) -> tuple[str, ...]:
        """The key of a JSON Patch that is sent with nothing beside it but an optional comment."""
        members = self.schema.properties.values() if "scim" not in self.media_type else ()
        content = [m for m in members if m.required or fold(m.name) not in REMARK_FIELDS]
        return content[0].key if len(content) == 1 and _is_patch(content[0].schema) else ()

    @property
    def patch_step(self) -> Schema | None:
        """One step of a JSON Patch."""
        if self.encoding is not Encoding.JSON_PATCH:
            return None
        inner = self.schema.properties.get(self.patch_envelope)
        return (inner.schema if inner else self.schema).element

    @cached_property
    def is_file(self) -> bool:
        """Whether it is bytes or text with no structure that the spec describes."""
        is_plain = self.schema.kinds in ({Kind.STRING}, {Kind.ANY}) and not self.schema.enum
        return self.encoding is Encoding.OTHER and is_plain and not self.schema.broken

    @cached_property
    def file_holder(self) -> Schema:
        """An object with the file as its one member, as if it were a form."""
        content = self.schema.definition
        holder = {"properties": {FILE_MEMBER: content}, "required": [FILE_MEMBER]}
        return Schema.of(content.definitions.at(holder, content.at, synthetic=True))

    @cached_property
    def examples(self) -> tuple[Example, ...]:
        return self.stated_examples or tuple(Example(*found) for found in self.schema.examples)


def _is_patch(schema: Schema) -> bool:
    step = schema.element if schema.kind is Kind.ARRAY else None
    return bool(step and step.member("op") and step.member("path"))


@dataclass(frozen=True, eq=False)
class Parameter:
    name: str
    location: str
    """`path`, `query`, `header` or `cookie`."""
    required: bool
    schema: Schema
    description: str
    at: Place
    fixed: Scalar | None = None
    """The value that the dialect prescribes."""
    style: str = ""
    """How it holds several values: `brackets`, `flat`, a separator, or empty to repeat the key.
    In a path: `simple`, `label` or `matrix`, with `*` if it is exploded."""
    spans_segments: bool = False
    json_content: Schema | None = None
    """What its text holds, if that is JSON."""
    filled_by: str = ""
    """The dotted path of the field that the vendor says fills it."""
    stated_name: str = ""
    """The name that the vendor gives its attribute."""
    deprecated: bool = False


class Link(NamedTuple):
    """The spec's word that a response supplies another operation's parameters."""

    operation: str
    """An operation's id, or its method and path."""
    fields: dict[str, str]
    """Each parameter, with a JSON Pointer into the response's body."""


class EntityStep(NamedTuple):
    entity: str
    step: str
    """`create`, `read`, `update` or `delete`; or `lookup`, for the read of a data source."""
    order: int
    """Its turn, where the step takes several calls."""


@dataclass(frozen=True, eq=False)
class SpecOperation:
    method: str
    path: str
    at: Place
    id: str = ""
    description: str = ""
    summary: str = ""
    tag: str = ""
    """The first, by the name that the spec gives it for readers."""
    deprecated: bool = False
    parameters: tuple[Parameter, ...] = ()
    request: Body | None = None
    response: Body | None = None
    other_responses: tuple[Body, ...] = ()
    returns_location: bool = False
    answers_created: bool = False
    """Whether 201 is among its responses."""
    links: tuple[Link, ...] = ()
    polling: str | None = None
    """For a long-running operation, where its final result is found."""
    broken: BrokenPart | None = None
    noun: str | None = None
    """The name of the resource that it acts on, where the dialect states one."""
    timeout_minutes: int = 0
    """In Cloud Control, how long its handler may take."""
    primary_identifier: tuple[str, ...] = ()
    """In Cloud Control, the dotted paths of the properties that make up an identifier."""
    statuses: dict[str, str] = field(default_factory=dict)
    """The description of each response, by its status."""
    statuses_with_body: frozenset[str] = frozenset()
    server: str | None = None
    """Where it is called, if that is not the API's endpoint."""
    scopes: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The OAuth2 scopes that it needs, by the name of the scheme."""

    entities: tuple[EntityStep, ...] = ()
    """The resources and data sources that the vendor says it belongs to."""
    is_ignored: bool = False
    """The vendor marks it as of no use to a provider, so only a config can ask for it."""

    def __str__(self) -> str:
        return f"{self.method} {self.path}"

    @property
    def required_members(self) -> list[Property]:
        """What the body of its request must have."""
        members = self.request.schema.properties.values() if self.request else ()
        return [member for member in members if member.required]


class SecurityScheme(NamedTuple):
    name: str
    kind: str
    """`bearer`, `basic`, `api_key`, `client_credentials`, `password` or `login`."""
    at: Place
    location: str | None = None
    parameter: str | None = None
    token_url: str | None = None


@dataclass(frozen=True, eq=False)
class Api:
    title: str
    operations: tuple[SpecOperation, ...]
    definitions: Definitions
    endpoint: str | None = None
    auth: tuple[SecurityScheme, ...] = ()
    is_cloud_control: bool = False
    """The source is CloudFormation schemas, whose operations are no HTTP calls of their own."""
    findings: list[Finding] = field(default_factory=list)

    @property
    def files(self) -> Files:
        return self.definitions.files

    @cached_property
    def tags(self) -> frozenset[str]:
        return frozenset(operation.tag for operation in self.operations if operation.tag)

    def schema(self, ref: str) -> Schema:
        """The schema that a `$ref` in the entry file would name. Raises BrokenPart."""
        return Schema.of(self.definitions.at(*self.files.resolve(ref, self.files.entry.root)))
