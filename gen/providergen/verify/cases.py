"""The configurations that each resource is tried with."""

from dataclasses import dataclass, replace

from providergen.emit.examples.samples import Sampler, Values
from providergen.model import Flag
from providergen.verify.subjects import Subject


@dataclass(frozen=True)
class Case:
    subject: Subject
    label: str
    created: Values
    updated: Values


def cases_of(subject: Subject) -> list[Case]:
    """A minimal one and a full one; where the resource is a union, a full one for each variant."""
    resource, least = subject.resource, Sampler(advice=subject.advice)
    labels = [f"full, {variant.name}" for variant in resource.variants] or ["full"]
    full = [(label, replace(least, is_full=True, variant=i)) for i, label in enumerate(labels)]
    return [_case(subject, label, sampler) for label, sampler in (("minimal", least), *full)]


def _case(subject: Subject, label: str, sampler: Sampler) -> Case:
    resource = subject.resource
    parts = resource.attributes, resource.variants, resource.constraints
    created = sampler.sample(*parts)
    changing = replace(sampler, is_update=True)
    updated = changing.sample(*parts)
    # The update also sets a first optional attribute, which takes another kind of request.
    # One that the server fills in might already have the sample's value.
    spare = [a for a in resource.attributes if a.name not in created and a.flag is Flag.OPTIONAL]
    for attribute in (a for a in spare if not a.attributes and not a.write_only_for):
        if attribute.replace or attribute.on_change or sampler.is_full:
            continue
        more = replace(changing, wanted=frozenset({attribute.name})).sample(*parts)
        if more.keys() == updated.keys() | {attribute.name}:
            return Case(subject, label, created, more)
    return Case(subject, label, created, updated)
