"""The configurations of one resource's test: the resource, and whatever it depends on."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from providergen.acceptance import inputs
from providergen.acceptance.inputs import AskedValue
from providergen.emit.examples import hcl
from providergen.infer.proved_create import verdict_of
from providergen.model import Type, walk
from providergen.naming import numbered
from providergen.sandbox.descriptions import with_json
from providergen.sandbox.inputs import Input
from providergen.sandbox.minimal_create import is_created
from providergen.sandbox.parents import Supplier
from providergen.sandbox.plan import Plan
from providergen.sandbox.probed_resource import ProbedResource
from providergen.values.samples.nesting import JsonValue, Values
from providergen.values.samples.sampler import Advice, Sampler

ByPath = dict[str, Any]


@dataclass(frozen=True)
class AcceptanceTest:
    address: str
    variables: dict[str, AskedValue]
    needs: list[str]
    """The blocks of the other resources."""
    created: str
    updated: str
    """Empty if nothing can be changed in place."""
    read_back: list[str]
    caution: str


def acceptance_test(plan: Plan, name: str) -> AcceptanceTest:
    probed, others = plan.outline(name), _Dependencies(plan)
    given = others.supplied(name, {}, (name,))
    changing = inputs.to_change(probed, given)
    if changing:
        carried = (
            input_ for input_ in inputs.needed_by_updates(probed) if input_.path not in given
        )
        given |= {input_.path: inputs.first_value(probed, input_) for input_ in carried}
    # What only an update takes is first set there.
    first = {
        input_.path: inputs.first_value(probed, input_) for input_ in changing if is_created(input_)
    }
    second = {input_.path: inputs.second_value(probed, input_) for input_ in changing}
    created, updated = _values(probed, given | first), _values(probed, given | second)
    asked = _asked([created, updated, *(values for _, _, values in others.declared)])
    return AcceptanceTest(
        address=f"{plan.model.provider.name}_{name}.test",
        variables={variable.name: variable for variable in asked},
        needs=[_block(plan, *other) for other in others.declared],
        created=_block(plan, name, "test", created),
        updated=_block(plan, name, "test", updated) if updated != created else "",
        read_back=list(inputs.read_back(probed.resource.attributes, updated)),
        caution=plan.why_skipped(name),
    )


@dataclass
class _Dependencies:
    plan: Plan
    declared: list[tuple[str, str, Values]] = field(default_factory=list)
    """Each resource's name, label and values, after those that it refers to."""

    def supplied(self, name: str, given: ByPath, waiting: tuple[str, ...]) -> ByPath:
        """`given`, with references to the objects that the resource needs."""
        probed, given = self.plan.outline(name), dict(given)
        for supplier in self._suppliers(probed):
            paths = {mine: theirs for mine, theirs in supplier.paths if mine in probed.by_path}
            known, missing = {}, []
            for mine, theirs in paths.items():
                input_ = probed.by_path[mine]
                if mine in given or input_.given is not None:
                    known[theirs] = given.get(mine) or inputs.first_value(probed, input_)
                else:
                    missing.append(input_)
            if not missing:
                continue
            if not self._can_create(supplier.resource, waiting):
                given |= {input_.path: inputs.asked_value(probed, input_) for input_ in missing}
                continue
            kind = f"{self.plan.model.provider.name}_{supplier.resource}"
            label = self._declare(supplier, known, waiting)
            for mine, theirs in paths.items():
                reference = hcl.Reference(kind, label, theirs)
                given[mine] = [reference] if probed.by_path[mine].attribute.elements else reference
        return given

    def _suppliers(self, probed: ProbedResource) -> list[Supplier]:
        """Those that a probe found, or else those that it would try first."""
        needs = self.plan.needs(probed.resource.name)
        first_create = verdict_of(probed.root).first_create
        if first_create is None:
            return [need.suppliers[0] for need in needs if need.is_certain]
        by_create = {self.plan.create_of(name): name for name in self.plan.resources}
        found = []
        for stored in first_create.suppliers:
            supplier = Supplier(by_create.get(stored.create, ""), tuple(stored.fills.items()))
            if supplier.resource and not self._has_attributes(supplier):
                supplier = supplier._replace(resource="")
            # Another resource may do for one that the config has since lost.
            others = (need.suppliers[0] for need in needs if not supplier.resource)
            supplier = next((s for s in others if s.inputs == supplier.inputs), supplier)
            found.append(supplier._replace(is_switched_on=stored.switched_on))
        return found

    def _has_attributes(self, supplier: Supplier) -> bool:
        paths = dict(walk(self.plan.resources[supplier.resource].attributes))
        return all(theirs in paths for _, theirs in supplier.paths)

    def _can_create(self, name: str, waiting: tuple[str, ...]) -> bool:
        return bool(name) and name not in waiting and not self.plan.why_skipped(name)

    def _declare(self, supplier: Supplier, known: ByPath, waiting: tuple[str, ...]) -> str:
        """Returns its label."""
        name = supplier.resource
        probed = self.plan.outline(name)
        given = self.supplied(name, known, (*waiting, name))
        if supplier.is_switched_on:
            given = {input_.path: True for input_ in inputs.switches_left_off(probed)} | given
        values = _values(probed, given)
        namesakes = {label: old for other, label, old in self.declared if other == name}
        for label, old in namesakes.items():
            if old == values:
                return label
        label = numbered("needed", set(namesakes))
        self.declared.append((name, label, values))
        return label


def _values(probed: ProbedResource, chosen: Mapping[str, Any]) -> Values:
    """What is chosen, the samples, the name, and what the schema then requires."""
    resource = probed.resource
    settable = [input_ for input_ in probed.all if input_.attribute.flag.is_settable]
    wanted = {e.path for e in settable if e.path in chosen or _is_always_set(probed, e)}
    advice = {input_.path: _advice(probed, input_, chosen) for input_ in settable}
    variant = inputs.variant_of(resource.variants, probed.inputs)
    sampler = Sampler(variant=variant, wanted=frozenset(wanted), advice=advice)
    return sampler.sample(resource.attributes, resource.variants, resource.constraints)


def _is_always_set(probed: ProbedResource, input_: Input) -> bool:
    is_sampled = input_.given is not None and not input_.is_in_sample and not input_.is_pinned
    is_upload = input_.attribute.upload is not None
    was_sent = inputs.form_of(probed, input_) is not None
    is_name = input_ is probed.name_input and input_.may_be_invented
    return (is_sampled or is_upload or was_sent or is_name) and is_created(input_)


def _advice(probed: ProbedResource, input_: Input, chosen: Mapping[str, Any]) -> Advice:
    attribute = input_.attribute
    if input_.path in chosen:
        value = chosen[input_.path]
    elif input_.is_leaf or (input_.may_be_a_reference and not _holds_any(input_, chosen)):
        value = inputs.first_value(probed, input_)
    else:
        return Advice(variant=inputs.variant_of(attribute.variants, input_.members))
    if attribute.type is not Type.JSON and not isinstance(value, AskedValue):
        value = with_json([attribute], {attribute.name: value}, JsonValue)[attribute.name]
    return Advice(created=value)


def _holds_any(holder: Input, chosen: Mapping[str, Any]) -> bool:
    return any(member.path in chosen for member in holder.below())


def _asked(value: Any) -> Iterator[AskedValue]:
    if isinstance(value, AskedValue):
        yield value
    elif isinstance(value, JsonValue):
        yield from _asked(value.value)
    elif isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _asked(member)


def _block(plan: Plan, name: str, label: str, values: Values) -> str:
    heading = f'resource "{plan.model.provider.name}_{name}" "{label}"'
    return hcl.text(hcl.block(heading, values, plan.resources[name].attributes))
