"""Which inputs of a resource its test sets, changes and expects to read back, and their values."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from providergen.config import Config
from providergen.emit.examples import hcl
from providergen.infer.proved_create import verdict_of
from providergen.infer.rules.names import is_free_text
from providergen.model import Attribute, Checks, Flag, Tolerance, Type, Variant, walk
from providergen.observations.records import Fact
from providergen.observations.verdicts import InputForm
from providergen.sandbox import suggestions
from providergen.sandbox.first_creates import value_in_form
from providergen.sandbox.inputs import Input
from providergen.sandbox.minimal_create import switches
from providergen.sandbox.probed_resource import ProbedResource
from providergen.values.samples.fitting import fits
from providergen.values.samples.inventor import Inventor
from providergen.values.samples.nesting import members_of_other_variants, with_attribute_names
from providergen.vocabulary.fields import LABEL_FIELDS

# It stands for the prefix that each run makes up, and is as long.
_PREFIX = "tfzqxj"
_PREFIXES = {_PREFIX: "${local.prefix}", _PREFIX.upper(): "${upper(local.prefix)}"}


@dataclass(frozen=True)
class AskedValue(hcl.Variable):
    """A value that the test takes from the environment."""

    attribute: Attribute
    why: str
    is_secret: bool = False


def form_of(probed: ProbedResource, input_: Input) -> InputForm | None:
    """None unless the create that a probe found has the input."""
    first_create = verdict_of(probed.root).first_create
    return first_create.inputs.get(input_.path) if first_create else None


def asked_value(probed: ProbedResource, input_: Input) -> AskedValue:
    why = "It names something that the test cannot create. Or give a sample in the config."
    return AskedValue(_variable(probed, input_), input_.attribute, why)


def first_value(probed: ProbedResource, input_: Input) -> Any:
    if input_.given is not None:
        is_sampled = input_.field.override and input_.field.override.sample is not None
        return _sample(probed, input_, "sample") if is_sampled else input_.given
    if not input_.may_be_invented or (input_.field.is_parameter and not input_.field.is_identifier):
        return asked_value(probed, input_)
    return _with_prefix(input_, next(_invented(probed, input_, "create"), None))


def second_value(probed: ProbedResource, input_: Input) -> Any:
    """None if it is to stay as it is."""
    override = input_.field.override
    if override and override.sample_update is not None:
        return _sample(probed, input_, "sample_update")
    if input_.given is not None or not input_.may_be_invented:
        return None
    first = next(_invented(probed, input_, "create"), None)
    others = (value for value in _invented(probed, input_, "update", first) if value != first)
    return _with_prefix(input_, next(others, None))


def _variable(probed: ProbedResource, input_: Input) -> str:
    return re.sub(r"\W", "_", f"{probed.resource.name}_{input_.path}")


def _sample(probed: ProbedResource, input_: Input, key: str) -> Any:
    """No generated file repeats a sample that may hold a secret."""
    written = getattr(input_.field.override, key)
    sample = with_attribute_names(input_.attribute, written)
    holders = [above.attribute for above in input_.ancestors]
    members = [member for _, member in walk(input_.attribute.attributes)]
    if not any(part.sensitive for part in (*holders, input_.attribute, *members)):
        return sample
    config, name = input_.field.subject.context.config, probed.resource.name
    fits_as_written = sample == written and all(part.type is not Type.JSON for part in members)
    if fits_as_written and config_in_output(config):
        overrides = config.settings.resources[name].schema_.attributes.overrides
        path = next(p for p, override in overrides.items() if getattr(override, key) == written)
        place = f"resources.{name}.schema.attributes.overrides[{hcl.quote(path)}].{key}"
        return hcl.Expression(f"sensitive(local.config.{place})")
    why = f"Its {key} may hold a secret, so it is not repeated here."
    variable = _variable(probed, input_) + key.removeprefix("sample")
    return AskedValue(variable, input_.attribute, why, is_secret=True)


def config_in_output(config: Config) -> str | None:
    """Its file's name, if it lies in the output folder, where a test can read it."""
    return Path(config.document.name).name if config.settings.out == "." else None


def _invented(probed: ProbedResource, input_: Input, step: str, usual: Any = None) -> Iterator[Any]:
    """Each input has its own seed, so that a new attribute changes no other's value."""
    inventor = Inventor(_PREFIX, seed=f"{probed.resource.name} {input_.path} {step}")
    form = form_of(probed, input_)
    known = value_in_form(form, inventor) if form else None
    # A later spec may have dropped the choice that worked.
    if known is not None and fits(input_.attribute, known):
        yield known
    if input_ is not probed.name_input:
        yield from suggestions.in_named_form(input_, input_.field.description, inventor)
    yield from inventor.candidates(input_.field.shape.schema, input_.attribute, usual)


def _with_prefix(input_: Input, value: Any) -> Any:
    if isinstance(value, list):
        return [_with_prefix(input_, item) for item in value]
    if isinstance(value, dict):
        keys = (key.replace(_PREFIX, "key") for key in value)
        return dict(zip(keys, _with_prefix(input_, list(value.values())), strict=True))
    if not isinstance(value, str) or _PREFIX not in value.lower():
        return value
    attribute = input_.attribute
    is_unlimited = attribute.checks == Checks(minimum=attribute.checks.minimum)
    if attribute.sensitive and is_unlimited and value.startswith(_PREFIX) and "!" in value:
        # Anyone can read this file, and the password opens something for the length of the test.
        return hcl.Expression(f'"${{local.password}}{value.removeprefix(_PREFIX)}"')
    text = hcl.quote(value)
    for prefix, expression in _PREFIXES.items():
        text = text.replace(prefix, expression)
    return hcl.Expression(text)


def to_change(probed: ProbedResource, fixed: Collection[str]) -> list[Input]:
    """Those with a `sample_update` or for any text, or else the one likeliest to be accepted.

    `fixed` has the paths that other resources supply."""
    free = [e for e in probed.all if e.path not in fixed and _changes_in_place(probed, e)]
    sampled = [e for e in free if e.field.override and e.field.override.sample_update is not None]
    barred = {*probed.resource.constrained, *verdict_of(probed.root).attributes}
    free = [e for e in free if e.path not in barred and _is_spare(e)]
    free = [e for e in free if second_value(probed, e) is not None]
    plain = [input_ for input_ in free if _holds_any_text(input_)]
    if sampled or plain:
        return list(dict.fromkeys([*sampled, *plain]))
    known = [
        e for e in free if e.is_needed or e is probed.name_input or Fact.UPDATED in e.field.facts
    ]
    known = [
        e for e in known if e.attribute.type is not Type.BOOLEAN and not e.attribute.checks.enum
    ]
    known.sort(key=lambda e: (e is probed.name_input, e.attribute.type is not Type.STRING))
    return known[:1]


def needed_by_updates(probed: ProbedResource) -> list[Input]:
    """Those that a create can do without, and that the server does not fill in."""
    optional = (e for e in probed.inputs if e.attribute.flag is Flag.OPTIONAL and e.is_leaf)
    return [
        input_ for input_ in optional if input_.attribute.in_every_update and input_.may_be_invented
    ]


def switches_left_off(probed: ProbedResource) -> list[Input]:
    """One that the server turns on by itself may follow from the others."""
    return [e for e in switches(probed) if Fact.FILLED_IN not in e.field.facts]


def _changes_in_place(probed: ProbedResource, input_: Input) -> bool:
    if not input_.is_leaf or input_.is_in_sample or input_.is_pinned:
        return False
    parts = [part.attribute for part in (input_, *input_.ancestors)]
    is_fixed = any(a.replace or a.on_change or not a.flag.is_settable for a in parts)
    return not (is_fixed or probed.is_address(input_) or input_.field.is_parameter)


def _is_spare(input_: Input) -> bool:
    attribute = input_.attribute
    is_reached = all(above.is_needed and not above.attribute.elements for above in input_.ancestors)
    return is_reached and not (attribute.deprecated or attribute.reference or attribute.upload)


def _holds_any_text(input_: Input) -> bool:
    if input_.attribute.type is Type.STRING:
        return is_free_text(input_.field) and not input_.attribute.checks.enum
    is_of_texts = input_.attribute.elements == (Type.STRING,)
    return is_of_texts and not LABEL_FIELDS.isdisjoint(input_.field.words[-1:])


def variant_of(variants: Sequence[Variant], inputs: Sequence[Input]) -> int:
    """The one that the inputs belong to."""
    for index, variant in enumerate(variants):
        foreign = members_of_other_variants(variants, variant)
        pinned = (e for e in inputs if e.is_pinned)
        if all(e.attribute.name not in foreign for e in inputs) and all(
            e.given in variant.values.get(e.attribute.name, ()) for e in pinned
        ):
            return index
    return 0


def read_back(attributes: Sequence[Attribute], values: Any, prefix: str = "") -> Iterator[str]:
    """The paths of the values that an import should show as they were written."""
    for attribute in attributes:
        is_shown = "read" in attribute.carried_by and not (
            attribute.may_be_absent or attribute.sensitive
        )
        is_exact = (
            attribute.echo == Tolerance()
            and not attribute.compare_as
            and attribute.type is not Type.JSON
        )
        if attribute.name not in values or not is_shown or not is_exact or attribute.wrapped_in:
            continue
        if not attribute.attributes:
            yield prefix + attribute.name
        elif not attribute.elements and isinstance(values[attribute.name], dict):
            yield from read_back(
                attribute.attributes, values[attribute.name], f"{prefix}{attribute.name}."
            )
