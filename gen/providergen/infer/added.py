"""Attributes that stand for no field of the API, such as an import's `id` or a credential."""

from typing import Any

from providergen.document import Place
from providergen.model import Attribute, Certainty, Flag, Reason, Type


def added_attribute(name: str, kind: Type, flag: Flag, **facts: Any) -> Attribute:
    usual: dict[str, Any] = {
        "wire_name": None,
        "pulumi_name": None,
        "certainty": Certainty.INFERRED,
        "replace": False,
        "replace_certainty": Certainty.INFERRED,
        "sensitive_certainty": Certainty.INFERRED,
        "reasons": (),
        "attributes": (),
    }
    return Attribute(name=name, type=kind, flag=flag, **usual | facts)


def flag_reason(rule: str, claim: str, strength: str, message: str, at: Place) -> Reason:
    return Reason(rule, "flag", claim, strength, message, at.pointer, at.document.relative_name)
