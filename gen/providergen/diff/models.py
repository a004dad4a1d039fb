"""Every change between two models."""

import re
from collections.abc import Iterator
from dataclasses import Field, fields, is_dataclass
from functools import cache
from typing import Any

from providergen.diff.attributes import member_changes
from providergen.diff.behaviour import other_changes
from providergen.diff.change import Change, Difference, Site
from providergen.diff.resources import resource_changes
from providergen.model import Auth, Model, Provider, Reason
from providergen.model.sections import TYPE_KINDS
from providergen.report.quoting import listed
from providergen.report.sentence import say

# These say what a model was made from. They give a change's cause, and are no change themselves.
_PROVENANCE = frozenset({"format", "generator_version", "spec_digest", "config_digest"})
_CLASSIFIED = frozenset({"provider", "terraform", *TYPE_KINDS})


def changes(old: Model, new: Model) -> list[Change]:
    first, last = sorted(_version(model.generator_version) for model in (old, new))
    if first != last:
        old, new = _without_later(old, first), _without_later(new, first)
    site = Site("provider")
    own = [
        *_provider(old.provider, new.provider),
        *_module(old, new),
        *other_changes(old, new, _PROVENANCE | _CLASSIFIED),
    ]
    found = [Change(site, difference) for difference in own]
    found += member_changes(old.provider.attributes, new.provider.attributes, (site, site))
    for section in TYPE_KINDS:
        found += resource_changes(getattr(old, section), getattr(new, section), section)
    return found


def _version(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"[0-9]{1,9}", text)]


def _without_later(value: Any, version: list[int]) -> Any:
    """A part of a model, with defaults in the fields that were added after `version`."""
    if isinstance(value, tuple):
        return tuple(_without_later(item, version) for item in value)
    if isinstance(value, dict):
        return {key: _without_later(item, version) for key, item in value.items()}
    if not is_dataclass(value) or isinstance(value, type | Reason):
        return value
    known = [field.name for field in fields(value) if _added_in(field) <= version]
    return type(value)(**{name: _without_later(getattr(value, name), version) for name in known})


@cache
def _added_in(declared: Field[Any]) -> list[int]:
    return _version(declared.metadata.get("since", ""))


def _provider(old: Provider, new: Provider) -> Iterator[Difference]:
    if old.name != new.name:
        message = say(
            "Its name was {}, and is now {}, which renames every resource.", old.name, new.name
        )
        keep = {"provider": {"name": old.name}}
        yield Difference("provider-renamed", message, keep, needs_upgrade=True)
    else:
        yield from _environment(old, new)
    if old.endpoint != new.endpoint:
        values = old.endpoint or "none", new.endpoint or "none"
        message = say("The default endpoint was {}, and is now {}.", *values)
        yield Difference("default-changed" if old.endpoint else "other-change", message)
    for name in map(_scheme_name, old.auth):
        if name not in map(_scheme_name, new.auth):
            yield Difference("auth-removed", say("It no longer signs in by {}.", name))
    for scheme in new.auth:
        alike = [before for before in old.auth if _scheme_name(before) == _scheme_name(scheme)]
        if not alike:
            yield Difference("auth-added", say("It can now sign in by {}.", _scheme_name(scheme)))
        elif scheme not in alike:
            yield from other_changes(alike[0], scheme, (), say("Signing in by {}:", scheme.kind))
    classified = {"name", "endpoint", "auth", "environment", "attributes"}
    if (old.description, old.example_text) != (new.description, new.example_text):
        yield Difference("description-changed", say("Its page changed."))
    yield from other_changes(old, new, classified | {"description", "example_text"})


def _scheme_name(scheme: Auth) -> str:
    """What a user sees of it."""
    return f"{scheme.kind} ({listed(scheme.attributes)})"


def _environment(old: Provider, new: Provider) -> Iterator[Difference]:
    """An attribute that comes or goes takes its variable along, and has its own entry."""
    kept = {a.name for a in old.attributes} & {a.name for a in new.attributes}
    for name in sorted(kept):
        before, after = old.environment.get(name), new.environment.get(name)
        if before != after:
            values = name, before or "none", after or "none"
            message = say("The variable behind {} was {}, and is now {}.", *values)
            yield Difference("environment-changed" if before else "other-change", message)


def _module(old: Model, new: Model) -> Iterator[Difference]:
    before, after = old.terraform, new.terraform
    # The default address and import path hold the provider's name.
    if old.provider.name != new.provider.name:
        yield from other_changes(before, after, {"address", "import_path"})
        return
    if before.address != after.address:
        message = say("Its address was {}, and is now {}.", before.address, after.address)
        keep = {"terraform": {"address": before.address}}
        yield Difference("provider-renamed", message, keep, needs_upgrade=True)
    yield from other_changes(before, after, {"address"})
