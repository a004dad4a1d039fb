"""An example that stands alone: one resource, and the resources and variables that it needs."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

from providergen.emit.examples import hcl
from providergen.emit.examples.links import Links, ResourceLink
from providergen.model import Attribute, Flag, Resource, Type, Variant
from providergen.naming import ID_WORDS, snake
from providergen.values.samples.fitting import fits
from providergen.values.samples.nesting import Values, members_of_other_variants
from providergen.values.samples.sampler import Advice, Sampler, with_holders

_MOST_RESOURCES = 6
_MOST_TELLING = (*ID_WORDS, "name", "type")


@dataclass
class Configuration:
    """Labels and variables are named after `topic`, so that examples can share a folder."""

    provider: str
    links: Links
    topic: str
    creates_others: bool = True
    """Otherwise another resource's id is a variable."""
    asked_for: Collection[str] = ()
    """The attributes that only the user can know."""
    variables: dict[str, Attribute] = field(default_factory=dict)
    others: list[tuple[Resource, Values]] = field(default_factory=list)
    """Each comes after those that it refers to."""
    _begun: set[str] = field(default_factory=set)
    _switches: set[tuple[str, str]] = field(default_factory=set)
    _top_level: int = 0

    @property
    def label(self) -> str:
        """Of each of the others."""
        return f"for_{self.topic}"

    def values(self, resource: Resource, wanted: Collection[str] = ()) -> Values:
        is_main = not self._begun
        self._begun.add(resource.name)
        if is_main:
            self._switches = self.links.switches_above(resource)
        switches = {name: True for owner, name in self._switches if owner == resource.name}
        example = resource.example | self._distinct_name(resource) | switches
        resource = replace(resource, example=example)
        wanted = {name for name in wanted if _is_worth_setting(resource, name)}
        choice = _ExampleValues(self, resource, is_main, self.links.to_parents(resource), wanted)
        variant = choice.choose(None, "", resource.attributes, resource.variants)
        sampler = Sampler(
            variant=variant,
            wanted=frozenset(choice.wanted),
            advice=choice.advice,
            placeholder=choice.variable,
        )
        return sampler.sample(resource.attributes, resource.variants, resource.constraints)

    def _distinct_name(self, resource: Resource) -> Values:
        """Kinds that lie under nothing, such as users and groups, often share their names."""
        if resource.parent or not resource.operations.get("create"):
            return {}
        self._top_level += 1
        own = (a for a in resource.attributes if a.name in resource.identity[-1:])
        names = [a.name for a in own if a.flag is Flag.REQUIRED and self._top_level > 1]
        return dict.fromkeys(names, f"example{self._top_level}")

    def refer(self, link: ResourceLink, may_add: bool) -> hcl.Reference | None:
        """None where that would close a cycle, or make the example too long."""
        other = link.resource
        if may_add and self.creates_others and other.name not in self._begun:
            if len(self._begun) >= _MOST_RESOURCES:
                return None
            self.others.append((other, self.values(other, {"name"})))
        if all(other is not declared for declared, _ in self.others):
            return None
        return hcl.Reference(f"{self.provider}_{other.name}", self.label, link.attribute)


@dataclass
class _ExampleValues:
    """Which attributes of one resource to set, and to what. The sampler supplies the rest."""

    configuration: Configuration
    resource: Resource
    is_main: bool
    to_parent: dict[str, ResourceLink]
    wanted: set[str]
    advice: dict[str, Advice] = field(default_factory=dict)

    def __post_init__(self) -> None:
        files = [a for a in self.resource.attributes if a.upload and "create" in a.carried_by]
        paths = {a.upload.path for a in files if a.upload}
        self.wanted |= paths
        self._shown = with_holders(self.resource.example) - {a.name for a in files}
        self._only_user_knows = paths | self.configuration.links.of_existing_objects(self.resource)
        for need in self.resource.example_needs:
            self._only_user_knows |= need.fills.keys()

    def variable(self, path: str, attribute: Attribute) -> hcl.Variable:
        owner = "" if self.is_main else f"{self.resource.name}_"
        name = f"{self.configuration.topic}_{owner}{path}".replace(".", "_").replace("-", "_")
        self.configuration.variables[name] = attribute
        return hcl.Variable(name)

    def choose(
        self,
        holder: Attribute | None,
        prefix: str,
        members: tuple[Attribute, ...],
        variants: tuple[Variant, ...],
        repeats: bool = False,
    ) -> int:
        """Returns the variant. An object that `repeats` needs different values each time."""
        index = max(range(len(variants)), key=lambda i: self._fit(variants[i], prefix), default=0)
        variant = variants[index] if variants else Variant("", ())
        foreign = members_of_other_variants(variants, variant)
        settable = [a for a in members if a.flag.is_settable and a.name not in foreign]
        chosen = [a for a in settable if a.name in variant.required or self._is_set(a, prefix)]
        if not chosen and (holder or self.resource.operations.get("create")):
            chosen = sorted((a for a in settable if not a.write_only_for), key=_rank)[:1]
        for member in chosen:
            path = prefix + member.name
            self.wanted.add(path)
            if member.attributes:
                several = repeats or (member.checks.minimum or 0) > 1
                inner = self.choose(member, f"{path}.", member.attributes, member.variants, several)
                self.advice[path] = Advice(variant=inner)
            elif not repeats:
                value = self._value(holder, member, path)
                if member.name not in variant.values or value in variant.values[member.name]:
                    self.advice[path] = Advice(created=value)
        return index

    def _is_set(self, attribute: Attribute, prefix: str) -> bool:
        path = prefix + attribute.name
        is_shown = path in self._shown and not attribute.deprecated
        is_needed = attribute.flag is Flag.REQUIRED or path in self.to_parent
        return is_needed or is_shown or path in self.wanted

    def _fit(self, variant: Variant, prefix: str) -> tuple[int, int, int]:
        example = self.resource.example
        return (
            sum(example.get(prefix + name) in values for name, values in variant.values.items()),
            sum(prefix + name in self._shown for name in variant.members),
            -sum(prefix + name not in self._shown for name in variant.required if self._shown),
        )

    def _value(self, holder: Attribute | None, attribute: Attribute, path: str) -> Any:
        links = self.configuration.links
        if attribute.type is Type.STRING and path in self.configuration.asked_for:
            return self.variable(path, attribute)
        if link := self.to_parent.get(path) or links.of_member(self.resource, holder, attribute):
            # What the others refer to is left to the user, or one example would hold half the API.
            may_add = self.is_main or path in self.to_parent
            reference = self.configuration.refer(link, may_add) or self.variable(path, attribute)
            return [reference] if attribute.elements else reference
        if path in self._only_user_knows and not attribute.checks.enum and not attribute.elements:
            return self.variable(path, attribute)
        value = self.resource.example.get(path)
        if attribute.type is Type.MAP and isinstance(value, dict) and None in value.values():
            return {key: self.variable(f"{path}.{snake(key)}", attribute) for key in value}
        if attribute.type is Type.STRING and type(value) is int:
            value = str(value)
        return value if value not in (None, {}) and fits(attribute, value) else None


def _is_worth_setting(resource: Resource, name: str) -> bool:
    """An optional name is no help if only a rename takes it, or if a file brings its own."""
    if not resource.operations.get("create"):
        return True
    is_for_update = any(
        a.name == name and a.carried_by[:1] == ("update",) for a in resource.attributes
    )
    return not is_for_update and not any(a.upload for a in resource.attributes)


def _rank(attribute: Attribute) -> tuple[bool, ...]:
    """The member that best stands for an object of which nothing is required comes first."""
    return (
        attribute.deprecated,
        *(attribute.name != name for name in _MOST_TELLING),
        attribute.reference is None,
        attribute.flag is not Flag.OPTIONAL,
        attribute.type is Type.JSON,
    )
