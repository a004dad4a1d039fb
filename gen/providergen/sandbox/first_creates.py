"""The create that worked, as the observations keep it for the acceptance tests.

They keep only what the spec or the probe itself supplied, and never a value from the server.
"""

import re
from typing import Any

from providergen.observations.verdicts import FirstCreate, InputForm, StoredSupplier
from providergen.sandbox import suggestions
from providergen.sandbox.inputs import Input
from providergen.sandbox.object_maker import CreateCandidate
from providergen.sandbox.plan import Plan
from providergen.values.samples.inventor import Inventor

_NAME = "{name}"
_SSH_KEY = "{ssh_key}"


def first_create_of(plan: Plan, name: str, candidate: CreateCandidate) -> FirstCreate:
    suppliers = tuple(
        StoredSupplier(
            create=plan.create_of(supplier.resource),
            fills=dict(supplier.paths),
            switched_on=supplier.is_switched_on,
        )
        for supplier in candidate.suppliers
    )
    by_path, start = plan.outline(name).by_path, candidate.start
    inputs = {
        path: _form_of(by_path[path], value, start.prefix)
        for path, value in sorted(start.values.items())
        if path in by_path
    }
    return FirstCreate(suppliers=suppliers, inputs=inputs)


def _form_of(input_: Input, value: Any, prefix: str) -> InputForm:
    if isinstance(value, str) and value.startswith(f"{suggestions.SSH_KEY_TYPE} "):
        return InputForm(text=_SSH_KEY)
    if isinstance(value, dict):
        return InputForm(keys=tuple(key for key in value if prefix not in key))
    if input_.attribute.sensitive:
        return InputForm()
    if isinstance(value, str) and prefix in value:
        text = re.sub(rf"{prefix}[a-z]?\d+", _NAME, value)
        return InputForm(text=text) if text != _NAME and prefix not in text else InputForm()
    items = value if isinstance(value, list) else [value]
    choices = (*input_.attribute.checks.enum, *input_.attribute.element_checks.enum)
    is_choice = all(isinstance(item, bool) or item in choices for item in items)
    if is_choice or value in suggestions.from_examples(input_, []):
        return InputForm(value=value)
    return InputForm()


def value_in_form(form: InputForm, inventor: Inventor) -> Any:
    """None if any made-up value will do."""
    if form.text == _SSH_KEY:
        return suggestions.ssh_public_key(inventor)
    if form.text:
        return form.text.replace(_NAME, str(inventor.text()))
    if form.keys:
        return {key: suggestions.value_for_key(key, inventor) for key in form.keys}
    return form.value
