"""What terraform-plugin-framework calls things, and where it keeps them."""

from functools import lru_cache
from typing import NamedTuple

from providergen.model import Attribute, Type

_FRAMEWORK = "github.com/hashicorp/terraform-plugin-framework"

# The word in types.String, validator.String, stringplanmodifier and so on.
VALUES = {
    Type.STRING: "String",
    Type.INTEGER: "Int64",
    Type.NUMBER: "Float64",
    Type.BOOLEAN: "Bool",
    Type.OBJECT: "Object",
    Type.LIST: "List",
    Type.SET: "Set",
    Type.MAP: "Map",
    Type.JSON: "String",
}
JSON_TYPE = "jsontypes.NormalizedType{}"

STANDARD_IMPORTS = {name: name for name in ("context", "flag", "log", "regexp")}
_PATHS = [
    *(f"{_FRAMEWORK}/{name}" for name in ("attr", "datasource", "list", "path", "resource")),
    f"{_FRAMEWORK}/resource/schema/planmodifier",
    f"{_FRAMEWORK}/schema/validator",
    f"{_FRAMEWORK}/types",
    f"{_FRAMEWORK}/action",
    f"{_FRAMEWORK}/ephemeral",
    "github.com/hashicorp/terraform-plugin-go/tfprotov6",
    "github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server",
    f"{_FRAMEWORK}-jsontypes/jsontypes",
    *(f"{_FRAMEWORK}/resource/schema/{value.lower()}default" for value in VALUES.values()),
    *(f"{_FRAMEWORK}/resource/schema/{value.lower()}planmodifier" for value in VALUES.values()),
    *(f"{_FRAMEWORK}-validators/{value.lower()}validator" for value in VALUES.values()),
]
IMPORTS = {path.rpartition("/")[2]: path for path in _PATHS}


class SchemaKind(NamedTuple):
    """What a schema describes."""

    noun: str
    framework: str
    word: str

    @property
    def imports(self) -> dict[str, str]:
        home = f"{_FRAMEWORK}/{self.framework}"
        return IMPORTS | {self.framework: home, "schema": f"{home}/schema"}


RESOURCE = SchemaKind("resource", "resource", "Resource")
DATA_SOURCE = SchemaKind("data source", "datasource", "DataSource")
EPHEMERAL = SchemaKind("ephemeral resource", "ephemeral", "EphemeralResource")
ACTION = SchemaKind("action", "action", "Action")
PROVIDER = SchemaKind("provider", "provider", "Provider")


def is_nested(attribute: Attribute) -> bool:
    return Type.OBJECT in (attribute.type, *attribute.elements)


@lru_cache(maxsize=256)
def attr_type(kinds: tuple[Type, ...], struct: str = "") -> str:
    """The attr.Type of `kinds`, outermost first. `struct` names the object that they end in."""
    if kinds[0] is Type.JSON:
        return JSON_TYPE
    if kinds[0] is Type.OBJECT:
        return f"types.ObjectType{{AttrTypes: {struct}AttributeTypes()}}"
    if kinds[0].is_collection:
        return f"types.{VALUES[kinds[0]]}Type{{ElemType: {attr_type(kinds[1:], struct)}}}"
    return f"types.{VALUES[kinds[0]]}Type"
