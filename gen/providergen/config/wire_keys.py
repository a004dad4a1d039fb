"""The keys for how an API behaves on the wire. Most are made from the model's own settings."""

import json
from dataclasses import Field as DataclassField
from dataclasses import is_dataclass, replace
from functools import cache
from types import UnionType
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar, get_args, get_origin

from pydantic import BeforeValidator, Field, JsonValue, create_model

from providergen.config.section import Section, key
from providergen.model import Attribute, Operation, Wire
from providergen.model.settings import settings_of

T = TypeVar("T")


def _as_text(value: object) -> object:
    """YAML makes other types of `false`, `2` and `null`, which mean their own spelling here."""
    return json.dumps(value) if value is None or isinstance(value, bool | int) else value


def _as_list(value: object) -> object:
    return value if isinstance(value, list) else [value]


def _as_steps(value: object) -> object:
    return [step for step in value.split(".") if step] if isinstance(value, str) else value


Text = Annotated[str, BeforeValidator(_as_text, json_schema_input_type=str | int | bool)]
PathSteps = Annotated[list[str], BeforeValidator(_as_steps, json_schema_input_type=str | list[str])]


def one_or_more(item: Any) -> Any:
    return Annotated[
        list[item], BeforeValidator(_as_list, json_schema_input_type=item | list[item])
    ]


def _plain(kind: Any) -> Any:
    """Without its `| None`."""
    return get_args(kind)[0] if isinstance(kind, UnionType) else kind


def _annotation(kind: Any, setting: DataclassField[Any]) -> Any:
    kind = _plain(kind)
    if setting.metadata["is_path"]:
        return PathSteps
    if get_origin(kind) is tuple:
        return one_or_more(_annotation(get_args(kind)[0], setting))
    if get_origin(kind) is dict:
        return dict[str, JsonValue] if setting.metadata["is_json"] else dict[str, Text]
    if choices := setting.metadata["choices"]:
        return Annotated[Literal[choices], BeforeValidator(_as_text)]
    if isinstance(kind, type) and is_dataclass(kind):
        return keys_of(kind)
    return {str: Text, int: Annotated[int, Field(ge=0, lt=2**31)], Any: JsonValue}.get(kind, kind)


@cache
def keys_of(kind: type) -> type[Section]:
    """A key for each of a dataclass's settings."""
    keys: dict[str, Any] = {
        name: (
            _annotation(declared.type, declared) | None,
            key(None, declared.metadata["meaning"]),
        )
        for name, declared in settings_of(kind).items()
    }
    return create_model(f"{kind.__name__}Keys", __base__=Section, **keys)


def stated(entry: Section, kind: type) -> dict[str, Any]:
    """Those of a dataclass's settings that an entry of the config gives."""
    given = entry.model_fields_set
    return {name: getattr(entry, name) for name in settings_of(kind) if name in given}


def with_stated(inferred: T, values: dict[str, Any]) -> T:
    """A frozen dataclass with the config's values in place of its own."""
    kind: type = type(inferred)
    changes = {}
    for name, value in values.items():
        setting, current = settings_of(kind)[name], getattr(inferred, name)
        value = _converted(setting.type, value, current)
        if setting.metadata["adds"]:
            is_map = isinstance(value, dict)
            value = current | value if is_map else (*value, *(v for v in current if v not in value))
        changes[name] = value
    return replace(inferred, **changes) if changes else inferred  # type: ignore[type-var]


def _converted(kind: Any, value: Any, current: Any) -> Any:
    kind = _plain(kind)
    if isinstance(value, Section):
        return with_stated(current or kind(), stated(value, kind))
    if get_origin(kind) is tuple:
        return tuple(_converted(get_args(kind)[0], item, None) for item in value)
    return value


if TYPE_CHECKING:

    class OperationKeys(Section): ...

    class WireKeys(Section): ...

    class AttributeKeys(Section):
        wire_names: dict[str, str] | None = None
        read_path: list[str] | None = None
        clear: list[str] | None = None

    Ways = list[str]
    Names = list[str]
else:
    OperationKeys, WireKeys, AttributeKeys = map(keys_of, (Operation, Wire, Attribute))
    Ways = _annotation(tuple[str, ...], settings_of(Attribute)["clear"])
    Names = one_or_more(str)


class ApiEntry(OperationKeys, WireKeys):
    """Under `api` for the whole API, or under a resource or data source for that alone."""

    list_envelope: PathSteps | None = key(None, "The keys that wrap a list's items.")
    clear: Ways | None = key(None, "How an update removes a value, as in an override.")
    filled_in: Names | None = key(
        None,
        "Optional attributes that the server gives a value of its own, or `all`. "
        "They become optional_computed, and the spec's defaults for them are not sent. "
        "With `none`, no attribute gets `has_server_default` unless an override says so.",
    )
