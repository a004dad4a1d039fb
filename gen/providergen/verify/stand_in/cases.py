"""The configurations that each resource is tried with against the stand-in."""

from dataclasses import replace
from typing import Any

from providergen.document import dig
from providergen.model import Attribute, Flag, Type
from providergen.values.samples.nesting import Values
from providergen.values.samples.sampler import Sampler
from providergen.verify.trials import Case
from providergen.verify.verified_resource import VerifiedResource, is_removable


def cases_of(subject: VerifiedResource) -> list[Case]:
    """A minimal one and a full one; where the resource is a union, a full one for each variant."""
    resource, least = subject.resource, Sampler(advice=subject.advice)
    labels = [f"full, {variant.name}" for variant in resource.variants] or ["full"]
    full = [(label, replace(least, is_full=True, variant=i)) for i, label in enumerate(labels)]
    return [_case(subject, label, sampler) for label, sampler in (("minimal", least), *full)]


def _case(subject: VerifiedResource, label: str, sampler: Sampler) -> Case:
    created, changing = _sample(subject, sampler), replace(sampler, is_update=True)
    kept = (*subject.resource.identity, *subject.resource.constrained)
    removable = {
        path
        for path, attribute in subject.attributes.items()
        if is_removable(attribute) and not any(f"{k}.".startswith(f"{path}.") for k in kept)
    }
    reduced = _sample(subject, replace(changing, barred=frozenset(removable)))
    updated = _updated(subject, created, changing)
    shows_change = _shows_a_change(subject.resource.attributes, created, updated)
    return Case(subject, label, created, updated, reduced, shows_change)


def _updated(subject: VerifiedResource, created: Values, changing: Sampler) -> Values:
    updated = _sample(subject, changing)
    # The update also sets a first optional attribute, which takes another kind of request.
    # One that the server fills in might already have the sample's value.
    spare = [a for a in subject.resource.attributes if a.name not in created]
    for attribute in (a for a in spare if a.flag is Flag.OPTIONAL and not a.attributes):
        if is_removable(attribute) and not changing.is_full:
            more = _sample(subject, replace(changing, wanted=frozenset({attribute.name})))
            if more.keys() == updated.keys() | {attribute.name}:
                return more
    return updated


def _sample(subject: VerifiedResource, sampler: Sampler) -> Values:
    resource = subject.resource
    return sampler.sample(resource.attributes, resource.variants, resource.constraints)


def _shows_a_change(attributes: tuple[Attribute, ...], before: Any, after: Any) -> bool:
    """What a configuration omits is not watched, and a secret may come back masked."""
    for attribute in attributes:
        old, new = dig(before, [attribute.name]), dig(after, [attribute.name])
        is_watched = "read" in attribute.carried_by and not (
            attribute.returned_once or attribute.may_be_absent
        )
        if old in (None, new) or attribute.sensitive or not is_watched:
            continue
        if attribute.attributes and attribute.type is not Type.OBJECT:
            lists = ([*v.values()] if isinstance(v, dict) else v or [] for v in (old, new))
            old, new = (next(iter(elements), None) for elements in lists)
        if not attribute.attributes or _shows_a_change(attribute.attributes, old, new):
            return True
    return False
