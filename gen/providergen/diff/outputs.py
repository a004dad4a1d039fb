"""Values that an output no longer takes. A model checks only inputs, so this reads the specs."""

from collections.abc import Iterator

from providergen.diff.change import Change, Difference, attributes_by_site
from providergen.diff.sides import Side
from providergen.document import Place
from providergen.infer.fields import Field
from providergen.model import Attribute
from providergen.report.quoting import listed, literal
from providergen.report.sentence import say
from providergen.spec import Schema

_SECTIONS = ("resources", "data_sources")


def output_changes(old: Side, new: Side) -> Iterator[Change]:
    if not old.inference or not new.inference or old.model.spec_digest == new.model.spec_digest:
        return
    before = attributes_by_site(old.model, *_SECTIONS)
    outputs: list[tuple[Place, Change]] = []
    of_inputs = set()
    for site, attribute in attributes_by_site(new.model, *_SECTIONS).items():
        was = before.get(site)
        if not was or (was.wire_name, was.type_name) != (attribute.wire_name, attribute.type_name):
            continue
        schema = _returned(old.field(site))
        now = _returned(new.field(site)) if schema and schema.enum else None
        if not schema or not now or not now.enum:
            continue
        lost = sorted(literal(value) for value in schema.enum if value not in now.enum)
        if lost and _refuses_more(was, attribute):
            of_inputs.add(now.place_of("enum"))
        elif lost:
            message = say(
                "It no longer reports {}, which configurations may test for.", listed(lost)
            )
            difference = Difference(
                "output-narrowed", message, detail=str(lost), keywords=("enum",)
            )
            outputs.append((now.place_of("enum"), Change(site, difference, was, attribute, site)))
    # An enum that an input shares is reported once, as breaking.
    yield from (change for at, change in outputs if at not in of_inputs)


def _refuses_more(old: Attribute, new: Attribute) -> bool:
    before, after = ({*a.checks.enum, *a.element_checks.enum} for a in (old, new))
    return bool(after and before - after)


def _returned(field: Field | None) -> Schema | None:
    """The schema of the value in a response, or of its elements."""
    if field is None or field.returned is None:
        return None
    return field.returned.schema.element if field.shape.elements else field.returned.schema
