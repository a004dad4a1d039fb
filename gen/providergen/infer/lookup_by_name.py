"""Lets a resource's data source take the resource's name in place of its id.

The data source borrows the resource's list, with all that the config and a probe say of it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from providergen.config import ResourceEntry
from providergen.infer.added import added_attribute
from providergen.infer.context import ApiContext
from providergen.infer.evidence import Claim, Strength
from providergen.infer.release.loading import LOOKUP_RULE
from providergen.infer.resources import resource_of
from providergen.infer.selection import SelectedResource
from providergen.infer.wire.decision import Decision, overruling
from providergen.model import Argument, Attribute, Certainty, Flag, Operation, Resource, walk
from providergen.spec import BrokenPart


class _NoLookup(Exception):
    """Says why a data source cannot take a name."""


def with_lookups_by_name(
    sources: Sequence[Resource],
    choices: Sequence[SelectedResource],
    resources: Sequence[Resource],
    context: ApiContext,
) -> Iterator[Resource]:
    by_read: dict[tuple[str, str], list[Resource]] = {}
    for resource in resources:
        if read := resource.operations.get("read"):
            by_read.setdefault((read.method, read.path), []).append(resource)
    by_name, module = {choice.name: choice for choice in choices}, context.config.settings.terraform
    for source in sources:
        choice, read = by_name[source.name], source.operations["read"]
        # Whoever takes only the schemas writes the read by hand.
        if not read or read.returns_list or (module.packages_only and not module.with_engine):
            yield source
            continue
        owners = by_read.get((read.method, read.path)) or _unlisted_owners(choice, context)
        yield _with_lookup(source, choice, owners, context)


def _unlisted_owners(choice: SelectedResource, context: ApiContext) -> list[Resource]:
    """The resource that the spec has for this read, where the config leaves it out."""
    quiet = replace(context.quiet(), release=None)
    for lifecycle in context.discovery.resources:
        if lifecycle.read is choice.lifecycle.read:
            unlisted = SelectedResource(choice.name, lifecycle, ResourceEntry.empty(), choice.at)
            try:
                return [resource_of(unlisted, quiet, {})]
            except BrokenPart:
                continue
    return []


def _with_lookup(
    source: Resource, choice: SelectedResource, owners: list[Resource], context: ApiContext
) -> Resource:
    is_stated = "match_by" in choice.entry.model_fields_set
    if is_stated and not source.wire.match_by:
        return source
    released = context.released(choice.name, choice.lifecycle)
    keys = source.wire.match_by if is_stated else ()
    if not keys and released and released.listing:
        keys = released.wire.match_by
        keys = keys if set(keys) <= {attribute.name for attribute in source.attributes} else ()
    obstacle = "it reads no resource that has a list"
    for owner in sorted(owners, key=lambda resource: resource.name != source.name):
        try:
            return _Lookup(source, owner, choice).by(keys)
        except _NoLookup as reason:
            obstacle = str(reason)
    if is_stated:
        message = f"it cannot be looked up by name: {obstacle}."
        context.findings.append(choice.at.child("match_by").warning("config", message))
    return source


class _Lookup:
    """One data source, while it gains what the resource's list needs."""

    def __init__(self, source: Resource, owner: Resource, choice: SelectedResource) -> None:
        self._source, self._owner, self._choice = source, owner, choice
        self._attributes = {attribute.name: attribute for attribute in source.attributes}
        self._owners_attributes = dict(walk(owner.attributes))
        own, theirs = (_filled_by(described.operations["read"]) for described in (source, owner))
        self._of_read = {theirs[name]: own[name] for name in own.keys() & theirs.keys()}
        """For each of the resource's attributes that the read takes, the data source's."""

    def by(self, keys: tuple[str, ...]) -> Resource:
        """With no keys, it takes those by which the resource is found."""
        owner, listing = self._owner, self._owner.listing
        if not listing:
            raise _NoLookup(f"the resource {owner.name} has no list")
        keys = keys or self._owners_keys()
        ids = {
            name: path
            for path, name in self._of_read.items()
            if name in self._source.identity and path not in listing.addressed_by
        }
        if not ids or keys[0] in self._source.identity:
            raise _NoLookup("its read takes no id besides the name")
        for name, path in ids.items():
            self._make_optional(name, f"The list gives it, for an object found by {keys[0]}.")
            self._read_like(name, path)
        for name in keys:
            if name not in self._source.identity:
                self._make_optional(name, "The object can be found by it in the list.")
        arguments = tuple(map(self._argument, listing.arguments))
        filters = tuple(self._filters(listing, keys))
        reasons = self._source.reasons
        if keys != self._source.wire.match_by:
            why = f"The resource {owner.name} is known by it in its list."
            reasons += (Decision(keys, why, self._choice.lifecycle.first.at).reason("match_by"),)
        return replace(
            self._source,
            attributes=tuple(sorted(self._attributes.values(), key=lambda item: item.name)),
            listing=replace(listing, arguments=arguments, filters=filters),
            wire=replace(self._source.wire, match_by=keys),
            reasons=reasons,
        )

    def _owners_keys(self) -> tuple[str, ...]:
        wire = self._owner.wire
        names = [self._counterpart(path) for path in wire.match_by]
        if wire.has_no_name or not names or not names[0] or self._attributes[names[0]].sensitive:
            raise _NoLookup("it has no name")
        return tuple(name for name in names if name)

    def _counterpart(self, path: str) -> str | None:
        """The data source's attribute for the same parameter, or the same field of the read."""
        if path in self._of_read:
            return self._of_read[path]
        wanted = self._read_path(path)
        for attribute in self._source.attributes:
            is_shown = attribute.type.is_scalar and "read" in attribute.carried_by
            if is_shown and _read_key(attribute) == wanted:
                return attribute.name
        return None

    def _read_path(self, path: str) -> tuple[str, ...]:
        steps = path.split(".")
        chain = (".".join(steps[:end]) for end in range(1, len(steps) + 1))
        return tuple(key for holder in chain for key in _read_key(self._owners_attributes[holder]))

    def _read_like(self, name: str, path: str) -> None:
        """An id that is only a parameter is looked for where the resource has it."""
        attribute, wanted = self._attributes[name], self._read_path(path)
        if "read" not in attribute.carried_by and _read_key(attribute) != wanted:
            self._attributes[name] = replace(attribute, read_path=wanted)

    def _make_optional(self, name: str, why: str) -> None:
        attribute = self._attributes.get(name)
        if not attribute or not attribute.type.is_scalar:
            raise _NoLookup(f"{name} is not a scalar attribute at its top level")
        if attribute.flag in (Flag.OPTIONAL, Flag.OPTIONAL_COMPUTED):
            return
        config = Strength.CONFIG.name.lower()
        if any(r.about == "flag" and r.strength == config for r in attribute.reasons):
            raise _NoLookup(f"the config makes {name} {attribute.flag}")
        self._attributes[name] = self._flagged(attribute, Flag.OPTIONAL_COMPUTED, why)

    def _flagged(self, attribute: Attribute, flag: Flag, why: str) -> Attribute:
        decision = Decision(flag, why, self._choice.lifecycle.first.at, rule=LOOKUP_RULE)
        claim = Claim.SERVER_FILLS if flag is Flag.OPTIONAL_COMPUTED else Claim.USER_SETS
        reason = replace(decision.reason("flag"), claim=claim.value)
        reasons = (*overruling(attribute.reasons, "flag"), reason)
        return replace(attribute, flag=flag, certainty=Certainty.INFERRED, reasons=reasons)

    def _argument(self, argument: Argument) -> Argument:
        """The list's argument, filled from an attribute that the data source has or gains."""
        if not argument.attribute:
            return argument
        name, why = self._counterpart(argument.attribute), "The list needs it, to find a name."
        if name and name not in self._source.identity and argument.attribute not in self._of_read:
            self._make_optional(name, why)
        elif not name:
            added = self._new_input(self._owners_attributes[argument.attribute], argument)
            name = added.name
            self._attributes[name] = self._flagged(added, Flag.OPTIONAL, why)
        return replace(argument, attribute=name)

    def _new_input(self, like: Attribute, argument: Argument) -> Attribute:
        name, pulumi_name = like.name, like.pulumi_name or like.name
        taken = {attribute.pulumi_name for attribute in self._attributes.values()}
        while name in self._attributes or pulumi_name in taken:
            name, pulumi_name = f"{name}_parameter", f"{pulumi_name}Parameter"
        return added_attribute(
            name,
            like.type,
            Flag.OPTIONAL,
            pulumi_name=pulumi_name,
            elements=like.elements,
            sensitive=like.sensitive,
            description=like.description,
            location=argument.location,
            keep_slashes=like.keep_slashes,
            attributes=like.attributes,
        )

    def _filters(self, listing: Operation, keys: tuple[str, ...]) -> Iterator[Argument]:
        for list_filter in listing.filters:
            name = self._counterpart(list_filter.attribute) if list_filter.attribute else None
            if name in keys:
                yield replace(list_filter, attribute=name)


def _filled_by(operation: Operation | None) -> dict[str, str]:
    """The attribute behind each parameter."""
    arguments = operation.arguments if operation else ()
    return {argument.name: argument.attribute for argument in arguments if argument.attribute}


def _read_key(attribute: Attribute) -> tuple[str, ...]:
    name = attribute.wire_names.get("read") or attribute.wire_name or attribute.name
    return attribute.read_path or (*attribute.wire_parents, name)
