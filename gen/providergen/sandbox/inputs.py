"""What a create or an update of one resource can be given, as a tree."""

import dataclasses
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from providergen.graph import Lifecycle
from providergen.infer.fields import Field
from providergen.infer.rules.names import is_server_owned, time_of_last_event
from providergen.model import Attribute, Certainty, Flag, Resource, Type, Variant
from providergen.naming import ID_WORDS, fold, is_id, singular
from providergen.values.samples.inventor import Inventor
from providergen.values.samples.nesting import (
    Values,
    in_collections,
    members_of_other_variants,
    with_attribute_names,
)
from providergen.vocabulary.fields import RANK_WORDS, RISKY_SWITCHES

PRESENT, LEFT_OUT = object(), object()
Picks = dict["Input", Any]
"""A value for each input. One that has members is just PRESENT, and comes with its `minimal`."""


@dataclasses.dataclass(eq=False)
class Input:
    field: Field
    attribute: Attribute
    parent: "Input | None"
    members: list["Input"] = dataclasses.field(default_factory=list)
    given: Any = None
    """Its `sample`, or what names an object that the probe made for it."""
    is_pinned: bool = False
    """It says which variant the object is."""
    is_needed: bool = False
    is_in_union: bool = False
    is_beside_real_id: bool = False
    """The create's body has the id of an object that exists, and so describes that object."""
    minimal: Picks = dataclasses.field(default_factory=dict)
    """The members that it is never sent without."""

    @property
    def path(self) -> str:
        return self.field.path

    @property
    def is_leaf(self) -> bool:
        return self.given is not None or not self.attribute.attributes

    @cached_property
    def ancestors(self) -> tuple["Input", ...]:
        return (self.parent, *self.parent.ancestors) if self.parent else ()

    @property
    def top(self) -> "Input":
        return self.ancestors[-1] if self.parent else self

    @cached_property
    def is_in_sample(self) -> bool:
        return any(above.given is not None for above in self.ancestors)

    @cached_property
    def names_real_object(self) -> bool:
        key = self.field.referring_member
        return any(m.given is not None and m.field.wire_name == key for m in self.members)

    @cached_property
    def names_another_kind(self) -> bool:
        """A server may create the tag or the queue that a request names, and keep it afterwards."""
        home = self.field.subject.lifecycle.item_route.template
        others = [
            kind for kind in _kinds_named(self.field) if kind.route.template[: len(home)] != home
        ]
        # A map called `metadata` is not a set of things that are called so.
        is_one_map = self.field.shape.is_map and singular(self.field.name) == self.field.name
        return bool(others) and not is_one_map

    @cached_property
    def may_be_a_reference(self) -> bool:
        """A server may take a made-up object for one to create, and keep that afterwards."""
        own = self.field
        if any(member.is_identifier for member in own.members):
            return False
        if self.is_leaf or self.is_in_sample or any(m.given is not None for m in self.below()):
            return False
        if _kinds_named(own) and not self.names_another_kind:
            # It is a part of this object, and goes with it.
            return False
        if own.referring_member or self.names_another_kind:
            return True
        has_id = any(fold(member.wire_name) in ID_WORDS for member in own.members)
        return has_id and not self.is_needed

    @cached_property
    def may_be_invented(self) -> bool:
        """Whether a made-up value cannot reach anything of the user's."""
        own, leaf = self.field, self.attribute.innermost_type
        if self.given is not None or self.is_pinned or self.is_in_sample or self.may_be_a_reference:
            return False
        # A server may write what a reference holds to the object that it names.
        if self.is_beside_real_id or any(above.names_real_object for above in self.ancestors):
            return self.is_needed and leaf is Type.STRING
        is_spare = not self.is_needed and not self.attribute.sensitive
        if leaf in (Type.STRING, Type.JSON) and is_spare and self.names_another_kind:
            return False
        if leaf is Type.BOOLEAN:
            return RISKY_SWITCHES.isdisjoint(own.words) and "default" not in own.words[-1:]
        if leaf in (Type.INTEGER, Type.NUMBER):
            is_reference = is_id(singular(self.attribute.name)) or own.names_another_resource
            return not is_reference and RANK_WORDS.isdisjoint(own.words)
        return True

    def below(self) -> Iterator["Input"]:
        for member in self.members:
            yield member
            yield from member.below()


def _kinds_named(field: Field) -> list[Lifecycle]:
    """The other resources whose noun ends its name, as `tag` ends `add_tags`."""
    stem = field.words[:-1] if field.words[-1:] in (("name",), ("names",)) else field.words
    nouns = {fold(singular("_".join(stem[start:]))) for start in range(len(stem))}
    nouns.discard(fold(field.subject.noun))
    return [
        resource
        for resource in field.subject.context.discovery.resources
        if fold(resource.noun) in nouns
    ]


def inputs_of(
    holder: Field,
    attributes: Sequence[Attribute],
    variants: Sequence[Variant],
    parent: Input | None = None,
) -> list[Input]:
    """Of a union, only the members of one variant."""
    by_name = {attribute.name: attribute for attribute in attributes}
    samples = {f.name: f.override.sample for f in holder.members if f.override}
    chosen = max(variants, key=lambda variant: _agreement(variant, samples), default=None)
    foreign = members_of_other_variants(variants, chosen)
    if parent and (parent.is_in_sample or parent.given is not None):
        chosen, foreign = None, set()
    found = []
    for member in holder.members:
        attribute = by_name[member.name]
        if member.name in foreign or not _may_be_sent(member, attribute):
            continue
        input_ = Input(
            member,
            attribute,
            parent,
            given=as_type_of(attribute, with_attribute_names(attribute, samples.get(member.name))),
        )
        input_.is_in_union = bool(variants)
        input_.is_needed = attribute.flag is Flag.REQUIRED or attribute.upload is not None
        if chosen:
            input_.is_needed |= member.name in chosen.required or member.name in chosen.values
            if member.name in chosen.values:
                input_.is_pinned = True
                input_.given = input_.given or chosen.values[member.name][0]
        input_.members = inputs_of(member, attribute.attributes, attribute.variants, input_)
        found.append(input_)
    return found


def as_type_of(attribute: Attribute, value: Any) -> Any:
    """Terraform would take "1" for 1, and the reverse. One id stands for a list of one."""
    types = (attribute.type, *attribute.elements)

    def converted(leaf: Any) -> Any:
        if types[-1] is Type.STRING and type(leaf) is int:
            return str(leaf)
        is_number = isinstance(leaf, str) and leaf.isascii() and leaf.isdecimal()
        return int(leaf) if types[-1] is Type.INTEGER and is_number else leaf

    if value is not None and types[:-1] in ((Type.LIST,), (Type.SET,)):
        return [converted(leaf) for leaf in (value if isinstance(value, list) else [value])]
    return converted(value)


def _agreement(variant: Variant, samples: dict[str, Any]) -> int:
    given = {name: value for name, value in samples.items() if value is not None}
    tags = [given[name] in allowed for name, allowed in variant.values.items() if name in given]
    return -1 if not all(tags) else len(given.keys() & set(variant.members))


def _may_be_sent(member: Field, attribute: Attribute) -> bool:
    """What is computed only by a guess is tried too."""
    if attribute.flag.is_settable:
        return True
    is_the_servers = member.binding or is_server_owned(member) or time_of_last_event(member)
    return attribute.certainty is Certainty.GUESSED and bool(member.sent) and not is_the_servers


def completed(picks: Picks) -> Picks:
    """With each object that holds a pick, and what such an object cannot do without."""
    found, waiting = dict(picks), list(picks)
    while waiting:
        input_ = waiting.pop()
        if found[input_] is LEFT_OUT:
            continue
        more = {input_.parent: PRESENT} if input_.parent else {}
        more |= input_.minimal if found[input_] is PRESENT else {}
        waiting += more.keys() - found.keys()
        found = more | found
    return found


def assembled(inputs: Sequence[Input], picks: Picks, inventor: Inventor) -> Values:
    return _assembled(inputs, completed(picks), inventor.prefix)


def _assembled(inputs: Sequence[Input], picks: Picks, key: str) -> Values:
    values = {}
    for input_ in inputs:
        value = picks.get(input_, LEFT_OUT)
        if value is PRESENT:
            layers = (input_.attribute.type, *input_.attribute.elements)[:-1]
            members = _assembled(input_.members, picks, key)
            value = in_collections(layers, [members], lambda items: {key: items[0]})
        if value is not LEFT_OUT:
            values[input_.attribute.name] = value
    return values


def is_taken_by_update(input_: Input, resource: Resource) -> bool:
    if any(input_.top.attribute.name in update.changes for update in resource.updates):
        return True
    is_guess = not input_.attribute.flag.is_settable or (
        input_.attribute.replace_certainty is Certainty.GUESSED
    )
    is_carried = "update" in input_.attribute.carried_by and not input_.attribute.replace
    return is_carried or (is_guess and input_.field.update is not None)
