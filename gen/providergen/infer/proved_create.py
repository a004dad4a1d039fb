"""The create that a probe saw succeed, as the example in a resource's docs needs it."""

from base64 import b64encode
from typing import Any

from providergen.graph import Lifecycle
from providergen.infer.fields import Field, descendants
from providergen.model import Type
from providergen.model.provider import ExampleNeed
from providergen.naming import words
from providergen.observations.verdicts import FirstCreate, InputForm, ProbeResult, ProbeVerdict
from providergen.spec import Kind
from providergen.vocabulary.fields import RISKY_SWITCHES

_WORD = "example"


def verdict_of(root: Field) -> ProbeVerdict:
    observations, create = root.subject.context.observations, root.subject.lifecycle.create
    verdicts = observations.verdicts if observations else {}
    return verdicts.get(str(create)) or ProbeVerdict.model_construct(result=ProbeResult.UNTRIED)


def proved_values(root: Field, proved: FirstCreate) -> dict[str, Any]:
    """By path. None stands for any value, and a map's None for a value that users must give."""
    fields = {field.path: field for field in descendants(root) if field.is_settable}
    sent = {path: form for path, form in proved.inputs.items() if path in fields}
    return {path: _value(fields[path], form) for path, form in sent.items()}


def _value(field: Field, form: InputForm) -> Any:
    if form.keys:
        return dict.fromkeys(form.keys, None if field.shape.is_map else _WORD)
    if "{name}" in form.text:
        return form.text.replace("{name}", _WORD)
    is_encoded = "base64" in "".join((*field.words, *words(field.description)))
    if form.value is None and field.shape.type is Type.STRING and is_encoded:
        return b64encode(_WORD.encode()).decode()
    return form.value


def example_needs(root: Field) -> tuple[ExampleNeed, ...]:
    proved = verdict_of(root).first_create
    if proved is None:
        return ()
    needs = []
    for supplier in proved.suppliers:
        switches = _switches(root, supplier.create) if supplier.switched_on else ()
        needs.append(ExampleNeed(supplier.fills, supplier.create, switches))
    # Any other form of text, such as a public key, is for users to supply.
    asked = [
        path for path, form in proved.inputs.items() if form.text and "{name}" not in form.text
    ]
    return (*needs, ExampleNeed(dict.fromkeys(asked, ""))) if asked else tuple(needs)


def _switches(root: Field, create: str) -> tuple[str, ...]:
    """Those that a probe turns on for a parent."""
    method, _, path = create.partition(" ")
    operation = root.subject.context.discovery.operation(method, path)
    sent = Lifecycle(create=operation).created if operation else None
    if not sent:
        return ()
    found = []
    for member in sent.schema.properties.values():
        parts = words(member.name)
        is_safe = RISKY_SWITCHES.isdisjoint(parts) and parts[-1:] != ("default",)
        if member.schema.kind is Kind.BOOLEAN and is_safe:
            found.append(member.name)
    return tuple(found)
