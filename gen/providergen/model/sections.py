"""The kinds of type that a provider has, by their key in the config and in the model."""

from typing import NamedTuple


class TypeKind(NamedTuple):
    noun: str
    prefix: str
    """What comes before a name, as in Terraform's addresses."""
    step_keys: dict[str, str]
    """The config's key for each operation whose key is not its step in the model."""

    def key_of(self, step: str) -> str:
        return self.step_keys.get(step, step)


TYPE_KINDS = {
    "resources": TypeKind("resource", "", {}),
    "data_sources": TypeKind("data source", "data.", {}),
    "ephemeral_resources": TypeKind(
        "ephemeral resource", "ephemeral.", {"create": "open", "delete": "close"}
    ),
    "actions": TypeKind("action", "action.", {"create": "invoke"}),
}
