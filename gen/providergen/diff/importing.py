"""Changes to a resource's identity schema, its list resource and its former names."""

from collections.abc import Iterator

from providergen.diff.change import Difference
from providergen.model import Resource
from providergen.report.quoting import listed
from providergen.report.sentence import Sentence, say

IMPORTING_FIELDS = frozenset({"identity_schema", "list_resource", "former_names"})


def importing_changes(old: Resource, new: Resource) -> Iterator[Difference]:
    yield from _identity_changes(old, new)
    yield from _list_changes(old, new)
    if old.name != new.name:
        return  # The entry for the rename speaks of its former names.
    lost = [name for name in old.former_names if name not in new.former_names]
    gained = [name for name in new.former_names if name not in old.former_names]
    if lost:
        yield Difference("other-change", say("Its former names lose {}.", listed(lost)))
    if gained:
        yield Difference("other-change", say("Its former names gain {}.", listed(gained)))


def advice_on_rename(old: Resource, new: Resource) -> Sentence:
    """The provider also takes a moved block for state that has the new type's own attributes."""
    is_named = any(name.partition("_")[2] == old.name for name in new.former_names)
    has_same_shape = [a.name for a in old.attributes] == [a.name for a in new.attributes]
    if is_named or has_same_shape:
        return say("A moved block keeps Terraform's state.")
    return say("Add the old type to {}, so that a moved block keeps state.", "former_names")


def _identity_changes(old: Resource, new: Resource) -> Iterator[Difference]:
    before, after = old.identity_schema, new.identity_schema
    if not before:
        if after:
            yield Difference("identity-added", say("It can now be imported by identity."))
        return
    still_fits = old.identity_types.items() <= new.identity_types.items()
    least = before.version + (not still_fits)
    if not after or after.version < least:
        message = say("Terraform cannot read the identity in existing state.")
        message += say("That needs an identity of version {} or more.", least)
        yield Difference("identity-unreadable", message, {"identity_schema": {"version": least}})
    elif after.version != before.version:
        message = say(
            "Its identity's version was {}, and is now {}.", before.version, after.version
        )
        yield Difference("other-change", message)
    if not after:
        return
    for name, path in after.attributes.items():
        if before.attributes.get(name, path) != path and old.identity == new.identity:
            yield Difference("other-change", say("Its identity's {} now holds {}.", name, path))
    if old.identity_types == new.identity_types:
        return
    names = (listed(sorted(side.identity_types)) for side in (old, new))
    if old.identity_types.keys() == new.identity_types.keys():
        yield Difference("other-change", say("An attribute of its identity has another type."))
    elif old.identity_types.keys() <= new.identity_types.keys():
        yield Difference("other-change", say("Its identity was {}, and is now {}.", *names))
    elif old.identity == new.identity:
        # Otherwise the entry for the renamed attribute, or the import identifier, says it.
        keep = {"identity_schema": {"attributes": before.attributes}}
        yield Difference(
            "identity-changed", say("Its identity was {}, and is now {}.", *names), keep
        )


def _list_changes(old: Resource, new: Resource) -> Iterator[Difference]:
    if new.list_resource and not old.list_resource:
        yield Difference("list-added", say("It now has a list resource."))
    elif old.list_resource and not new.list_resource:
        yield Difference("list-changed", say("Its list resource is gone."))
    elif old.list_arguments != new.list_arguments and old.identity == new.identity:
        names = (listed(sorted(side.list_arguments)) or "nothing" for side in (old, new))
        yield Difference(
            "list-changed", say("Its list resource took {}, and now takes {}.", *names)
        )
