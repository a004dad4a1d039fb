"""One call of the API, and how it is written. docs/model.md describes each field."""

from dataclasses import dataclass, field
from typing import Any

from providergen.model.attribute import Scalar
from providergen.model.settings import ObservedFor, described, setting
from providergen.model.wire import Answer, FieldMask, Paging


@dataclass(frozen=True)
class Argument:
    """What fills one parameter of an operation."""

    name: str
    location: str = field(metadata={"go": "In"})
    attribute: str | None = None
    value: Scalar | None = None


@dataclass(frozen=True)
class ListPart:
    """Where a call takes the elements that a list gains, or those that it loses."""

    attribute: str = setting("", "The list, a top-level attribute.")
    key: str = setting("", "The dotted path in the body. With none, the elements are the body.")
    parameter: str = setting("", "The path or query parameter that takes them, in place of `key`.")
    one_by_one: bool = setting(False, "Each element has a call of its own, and is sent bare.")
    member: str = setting("", "The member that is sent in place of an object, such as `id`.")
    fields: dict[str, Any] = setting({}, "Constant members of each element.", is_json=True)


_WRITES = ("create", "update")


@dataclass(frozen=True)
class Operation:
    method: str
    path: str
    arguments: tuple[Argument, ...] = described((), "The list of parameters")
    encoding: str | None = described(None, "The body's encoding")
    media_type: str | None = setting(
        None, "The request's Content-Type.", "The body's media type", steps=_WRITES
    )
    request_envelope: tuple[str, ...] = setting(
        (),
        "The keys that wrap the object in a request.",
        "The request's envelope",
        steps=_WRITES,
        is_path=True,
        observed=ObservedFor.RESOURCE,
    )
    response_envelope: tuple[str, ...] = setting(
        (),
        "The keys that wrap the object in a response.",
        "The response's envelope",
        steps=("create", "read"),
        is_path=True,
        observed=ObservedFor.RESOURCE | ObservedFor.DATA_SOURCE | ObservedFor.API,
    )
    returns_list: bool = described(False, "It {} answers with a list.")
    if_match: bool = described(False, "It {} sends If-Match.")
    polling: str | None = described(None, "The way to follow its job")
    returns_other: bool = described(False, "It {} answers with something other than the resource.")
    whole_body: bool = setting(
        False,
        "The update sends every attribute, not only those that changed.",
        "It {} sends every attribute, changed or not.",
        steps=("update",),
        observed=ObservedFor.RESOURCE | ObservedFor.API,
    )
    patch_paths: tuple[str, ...] = described(
        (), "The list of paths that a patch may change", order="none"
    )
    patches_read: bool = setting(
        False,
        "The API applies a JSON Patch to what a read shows, so every patch adds the other inputs.",
        "It {} sends the inputs that no read shows with every patch.",
        steps=("update",),
        since="0.3",
    )
    paging: Paging | None = setting(
        None,
        "How to get a list's next page.",
        "The paging",
        steps=("list",),
        observed=ObservedFor.RESOURCE,
    )
    beside_list: tuple[str, ...] = setting(
        (),
        "Fields that may come in place of an empty list, as dotted paths.",
        "The list of what may come with an empty list",
        steps=("list",),
        adds=True,
        since="0.3",
    )
    server: str | None = setting(
        None, "A URL or a path to call in place of the endpoint.", "The server"
    )
    accept: str | None = setting(None, "The request's Accept header.", "The Accept header")
    headers: dict[str, str] = setting(
        {}, "Headers with constant values.", "The constant header", adds=True
    )
    parameters: dict[str, str] = setting(
        {},
        "Constant values for the spec's parameters, or for the query.",
        "The constant parameter",
        adds=True,
    )
    fields: dict[str, Any] = setting(
        {},
        "Constant members of the body, by dotted path.",
        "The constant member of the body",
        steps=_WRITES,
        adds=True,
        is_json=True,
    )
    styles: dict[str, str] = setting(
        {},
        "How a query parameter or a form's field holds several values: `brackets`, `flat`, `json`, "
        "`json_items` or a separator. By default its key repeats. A path's parameter is named in "
        "braces, and is `simple`, `label` or `matrix`, with `*` after it if it is exploded.",
        "The way to write several values",
        adds=True,
    )
    array_body: bool = setting(
        False,
        "The body is an array of one.",
        "It {} sends an array of one.",
        steps=("create", "delete"),
    )
    array_at: tuple[str, ...] = setting(
        (),
        "The keys that wrap the array in which the object is sent.",
        "The place of the array that holds it",
        steps=("create",),
        is_path=True,
    )
    whole_list: bool = setting(
        False,
        "That array replaces the list, so the other objects are read and sent along.",
        "It {} sends the object's siblings along.",
        steps=("create",),
    )
    adds: tuple[ListPart, ...] = setting(
        (),
        "Where the call takes the elements that a list gains.",
        "The list of what it adds to",
        steps=("update",),
    )
    removes: tuple[ListPart, ...] = setting(
        (),
        "Where the call takes the elements that a list loses.",
        "The list of what it removes from",
        steps=("update",),
    )
    field_mask: FieldMask | None = setting(
        None,
        "Where the update lists the fields that it changes.",
        "The field mask",
        steps=("update",),
    )
    send_back: bool = setting(
        False,
        "The update includes unmanaged fields, copied from a read.",
        "It {} sends back what the user does not manage.",
        steps=("update",),
        observed=ObservedFor.RESOURCE | ObservedFor.API,
    )
    read_only: tuple[str, ...] = setting(
        (),
        "Fields never to copy from a read, as dotted API names.",
        "The list of what is never sent back",
        steps=("update",),
        adds=True,
        observed=ObservedFor.RESOURCE,
    )
    idempotency_key: str = setting(
        "",
        "The header by which the API recognises a repeated create.",
        "The header that marks a repeated create",
        steps=("create",),
        since="0.3",
    )
    only_checks: bool = described(False, "It {} says only whether the object exists.", since="0.3")
    returns_file: bool = described(False, "It {} answers with the uploaded file.", since="0.3")
    refuses_unknown: bool = described(
        False, "It {} sends back only the fields that its schema has."
    )
    filters: tuple[Argument, ...] = described((), "The filter that narrows the list")
    takes: dict[str, str] = described({}, "The attribute that it changes")
    sets: dict[str, str] = described({}, "The value that it sets")
    after: tuple[Answer, ...] = described((), "The list of refusals after which it is called")

    def __str__(self) -> str:
        return f"{self.method} {self.path}"

    @property
    def changes(self) -> list[str]:
        """The attributes that it names as those that it changes."""
        parts = (part.attribute for part in (*self.adds, *self.removes))
        return list(dict.fromkeys((*self.takes, *self.sets, *parts)))

    @property
    def addressed_by(self) -> list[str]:
        """The paths of the attributes that fill its parameters."""
        return [argument.attribute for argument in self.arguments if argument.attribute]
