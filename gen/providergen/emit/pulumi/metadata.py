"""metadata.json, for the plugin: each property's attribute, and the rules that no schema holds."""

import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from providergen.emit.pulumi import names
from providergen.emit.pulumi.properties import Json
from providergen.model import Attribute, Checks, Constraint, Model, Resource, Variant

_compact = json.JSONEncoder(separators=(", ", ": ")).encode


def metadata(model: Model) -> str:
    """One top-level property to a line, so that a small change to the spec is a small diff."""
    package = model.provider.name
    config = list(map(_setting, model.provider.attributes))
    resources = {names.resource_name(r.name): r for r in model.resources}
    functions = {names.function_name(d.name): names.as_function(d) for d in model.data_sources}
    sections = [f'"config": [\n{_lines(config, 2)}\n ]']
    for key, owners in ("resources", resources), ("functions", functions):
        entries = (
            f"\n  {_compact(names.token(package, name))}: {_owner(package, owner)}"
            for name, owner in owners.items()
        )
        sections.append(f'"{key}": {{{",".join(entries)}\n }}')
    return "{\n " + ",\n ".join(sections) + "\n}\n"


def _lines(entries: Sequence[Json], depth: int) -> str:
    return ",\n".join(" " * depth + _compact(entry) for entry in entries)


def _setting(attribute: Attribute) -> Json:
    """With its type, since the descriptions have none for the provider's own attributes."""
    return _present(
        name=attribute.pulumi_name,
        attribute=attribute.name,
        types=(attribute.type, *attribute.elements),
        secret=attribute.sensitive,
        members=list(map(_setting, attribute.attributes)),
    )


def _owner(package: str, owner: Resource) -> str:
    rules = _rules(owner.attributes, owner.variants, owner.constraints, "")
    members = [_property(a, owner.constraints, a.name) for a in owner.attributes]
    heading = _compact({"attribute": f"{package}_{owner.name}", **rules}).removesuffix("}")
    return f'{heading}, "members": [\n{_lines(members, 3)}\n  ]}}'


def _property(attribute: Attribute, constraints: Sequence[Constraint], path: str) -> Json:
    found: Json = {"name": attribute.pulumi_name or "", "attribute": attribute.name}
    if attribute.flag.is_settable:
        found |= _present(
            checks=_checks(attribute.checks), elementChecks=_checks(attribute.element_checks)
        )
        found |= _rules(attribute.attributes, attribute.variants, constraints, path)
    if members := attribute.attributes:
        found["members"] = [_property(m, constraints, f"{path}.{m.name}") for m in members]
    return found


def _checks(checks: Checks) -> Json:
    bounds = {"minimum": checks.minimum, "maximum": checks.maximum}
    return _present(enum=checks.enum, pattern=checks.pattern) | {
        key: bound
        for key, bound in bounds.items()
        if bound is not None and abs(bound) <= sys.float_info.max
    }


def _rules(
    members: Sequence[Attribute],
    variants: Sequence[Variant],
    constraints: Sequence[Constraint],
    scope: str,
) -> Json:
    own = [constraint for constraint in constraints if constraint.scope == scope]
    if not variants and not own:
        return {}
    paths = dict(_paths(members))
    return _present(
        variants=[_variant(variant, paths) for variant in variants],
        constraints=[rule for constraint in own if (rule := _constraint(constraint, paths))],
    )


def _paths(members: Sequence[Attribute]) -> Iterator[tuple[str, str]]:
    """Each dotted path that Pulumi shows, and its spelling there."""
    for member in members:
        if name := member.pulumi_name:
            yield member.name, name
            for ours, theirs in _paths(member.attributes):
                yield f"{member.name}.{ours}", f"{name}.{theirs}"


def _variant(variant: Variant, paths: Mapping[str, str]) -> Json:
    return _present(
        name=variant.name,
        members=[paths[name] for name in variant.members if name in paths],
        required=[paths[name] for name in variant.required if name in paths],
        values={paths[name]: values for name, values in variant.values.items() if name in paths},
    )


def _constraint(constraint: Constraint, paths: Mapping[str, str]) -> Json | None:
    """Pulumi has no write-only attributes, so the choice between one and its sibling is made."""
    shown = [paths[name] for name in constraint.attributes if name in paths]
    if not shown or not constraint.when.keys() <= paths.keys():
        return None
    if constraint.rule == "exactly_one_of" and len(shown) == 1:
        constraint = replace(constraint, rule="required")
    when = {paths[name]: values for name, values in constraint.when.items()}
    return _present(kind=constraint.rule, attributes=shown, when=when)


def _present(**values: object) -> Json:
    return {key: value for key, value in values.items() if value}
