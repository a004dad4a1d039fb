"""The configurations that each resource is tried with against the stand-in."""

from dataclasses import replace

from providergen.emit.examples.samples import Sampler, Values
from providergen.model import Attribute, Flag, walk
from providergen.verify.subjects import Subject
from providergen.verify.trials import Case


def cases_of(subject: Subject) -> list[Case]:
    """A minimal one and a full one; where the resource is a union, a full one for each variant."""
    resource, least = subject.resource, Sampler(advice=subject.advice)
    labels = [f"full, {variant.name}" for variant in resource.variants] or ["full"]
    full = [(label, replace(least, is_full=True, variant=i)) for i, label in enumerate(labels)]
    return [_case(subject, label, sampler) for label, sampler in (("minimal", least), *full)]


def is_removable(attribute: Attribute) -> bool:
    """Whether to leave it out of a configuration asks an update to remove it."""
    is_cleared = attribute.flag is Flag.OPTIONAL_COMPUTED and bool(attribute.clear)
    parts = (part for _, part in walk([attribute]) if part.flag.is_settable)
    is_fixed = any(part.replace or part.on_change or part.write_only_for for part in parts)
    return (attribute.flag is Flag.OPTIONAL or is_cleared) and not is_fixed


def _case(subject: Subject, label: str, sampler: Sampler) -> Case:
    created, changing = _sample(subject, sampler), replace(sampler, is_update=True)
    kept = (*subject.resource.identity, *_conditions(subject))
    removable = {
        path
        for path, attribute in subject.attributes.items()
        if is_removable(attribute) and not any(f"{k}.".startswith(f"{path}.") for k in kept)
    }
    reduced = _sample(subject, replace(changing, barred=frozenset(removable)))
    return Case(subject, label, created, _updated(subject, created, changing), reduced)


def _updated(subject: Subject, created: Values, changing: Sampler) -> Values:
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


def _conditions(subject: Subject) -> list[str]:
    """The attributes that a constraint names, and that may therefore have to stay."""
    constraints = subject.resource.constraints
    return [f"{c.scope}.{n}".lstrip(".") for c in constraints for n in (*c.attributes, *c.when)]


def _sample(subject: Subject, sampler: Sampler) -> Values:
    resource = subject.resource
    return sampler.sample(resource.attributes, resource.variants, resource.constraints)
