"""A config that keeps a published provider's names and flags, as far as they can be kept."""

import json
from copy import deepcopy
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from providergen.audit.counterparts import counterparts
from providergen.audit.findings import Pair, pairs
from providergen.audit.identities import adopted_identity, adopted_lookup
from providergen.audit.provider_block import adopted_settings
from providergen.audit.published import Published
from providergen.audit.wanted_overrides import ComparedResource, WantedOverride, wanted_overrides
from providergen.config import GeneralSettings, provider_name_fault
from providergen.findings import InputError
from providergen.infer.context import ApiContext
from providergen.infer.fields import descendants
from providergen.infer.resources import decided_fields, resource_of
from providergen.infer.selection import SelectedResource
from providergen.infer.shapes import shape_of
from providergen.model import Type
from providergen.naming import fold
from providergen.pipeline import Build

Data = dict[str, Any]


def adopted_config(published: Published, built: Build) -> Data:
    """The user's own config, with what adoption adds."""
    config = built.config
    # Through JSON, so that entries which share a YAML anchor no longer share an object.
    written = json.loads(json.dumps(config.document.data or {}))
    read = config.settings.model_dump(exclude_unset=True, by_alias=True)
    data: Data = _without_empty_keys(written, read)
    if not provider_name_fault(published.name):
        data.setdefault("provider", {})["name"] = published.name
    if _is_valid({"terraform": {"address": published.address}}):
        data.setdefault("terraform", {}).setdefault("address", published.address)
    if any(member.is_sdks_id for resource in published.resources for member in resource.members):
        data.setdefault("terraform", {}).setdefault("inherits_state", True)
    for name, entry in adopted_settings(published, built.model.provider).items():
        if _is_valid({"provider": {"attributes": {name: entry}}}):
            written = data.setdefault("provider", {}).setdefault("attributes", {})
            written[name] = entry | written.get(name, {})
    paired = list(pairs(published, built))
    for section in ("resources", "data_sources"):
        written = data.pop(section, {})
        by_name = {pair.ours.name: pair for pair in paired if pair.section == section}
        entries = {}
        for choice in built.choices(section):
            entry = _pinned(choice, written.get(choice.name) or {})
            if pair := by_name.get(choice.name):
                is_legal = _is_valid({section: {pair.theirs.name: {}}})
                name = pair.theirs.name if is_legal else choice.name
                entries[name] = _adopted(pair, name, entry, built.context())
            elif choice.is_configured:
                entries[choice.name] = entry
        if entries:
            data[section] = dict(sorted(entries.items()))
    return data


def _without_empty_keys(written: Any, read: Any) -> Any:
    """The keys that the config was `read` to have. Some mean something when they are null."""
    if not isinstance(read, dict):
        return written
    kept = [key for key in written or {} if key in read]
    return {key: _without_empty_keys(written[key], read[key]) for key in kept}


def _is_valid(data: Data) -> bool:
    try:
        GeneralSettings.model_validate(data)
    except ValidationError:
        return False
    return True


def _pinned(choice: SelectedResource, entry: Data) -> Data:
    """An entry that names its operation does not depend on the name that discovery gives it."""
    first = choice.lifecycle.first
    step = "create" if choice.lifecycle.create else "read"
    return {step: {"path": first.path, "method": first.method}} | entry


def _adopted(pair: Pair, name: str, entry: Data, context: ApiContext) -> Data:
    """Goes round again, since one override can make another needed, or possible."""
    builder = _EntryBuilder(replace(pair.choice, name=name), context, entry)
    added: set[WantedOverride] = set()
    ignored = set(map(fold, pair.choice.entry.schema_.ignores))
    while True:
        wanted = [
            override
            for override in wanted_overrides(builder.comparison(pair))
            if override not in added and fold(override[0][0]) not in ignored
        ]
        possible = builder.add_possible(wanted) if wanted else []
        if not possible:
            break
        added.update(possible)
    if pair.section != "resources":
        return builder.entry | adopted_lookup(pair.theirs, pair.ours, builder.comparison(pair).keys)
    if pair.theirs.identity_version is not None and "identity_schema" not in builder.entry:
        identity = adopted_identity(pair.theirs, builder.comparison(pair).ours)
        builder.entry = builder.entry | identity
    return _with_schema_version(pair, builder)


def _with_schema_version(pair: Pair, builder: "_EntryBuilder") -> Data:
    """Terraform refuses state of a later version, and drops unknown names from state of the same
    version before the provider sees it. So a name that cannot be kept needs a version more."""
    _, compared, keys, *_ = builder.comparison(pair)
    renamed = {
        keys[both.our_path]: both.theirs.name
        for both in compared
        if both.theirs
        and both.ours
        and both.theirs.name != both.ours.name
        and both.our_path in keys
    }
    entry, version = builder.entry, pair.theirs.version + bool(renamed)
    for path, name in renamed.items():
        override = _override(entry, path)
        override["former_names"] = list(dict.fromkeys([*override.get("former_names", ()), name]))
    return entry | {"schema_version": version} if version > pair.ours.schema_version else entry


def _override(entry: Data, path: str) -> Data:
    for key in ("schema", "attributes", "overrides", path):
        entry = entry.setdefault(key, {})
    return entry


class _EntryBuilder:
    """A resource's entry in the config. An override is added only if inference then succeeds."""

    def __init__(self, choice: SelectedResource, context: ApiContext, entry: Data) -> None:
        self._choice, self._context, self.entry = choice, context, entry

    def comparison(self, pair: Pair) -> ComparedResource:
        choice, context = self._with(self.entry)
        fields = descendants(decided_fields(choice, context))
        as_json = (f for f in fields if f.shape.type is Type.JSON and not f.is_settable)
        shapes = {field.path: shape_of(("read", field.shape.schema)) for field in as_json}
        collapsed = {path: shape.type for path, shape in shapes.items() if shape.objects}
        keys = {field.path: field.path_in_config for field in fields}
        ours = resource_of(choice, context, {})
        has_id = any(member.name == "id" for member in pair.theirs.members)
        return ComparedResource(
            ours, list(counterparts(pair.theirs, ours)), keys, collapsed, has_id
        )

    def add_possible(self, wanted: list[WantedOverride]) -> list[WantedOverride]:
        """Returns those that it added. If they fail together, each half is tried alone."""
        entry = deepcopy(self.entry)
        for path, key, value in (setting for override in wanted for setting in override):
            _override(entry, path)[key] = value
        if self._generates(entry):
            self.entry = entry
            return wanted
        half = len(wanted) // 2
        return self.add_possible(wanted[:half]) + self.add_possible(wanted[half:]) if half else []

    def _generates(self, entry: Data) -> bool:
        try:
            choice, context = self._with(entry)
            resource_of(choice, context, {})
        except (InputError, ValidationError):
            return False
        return not context.unmatched

    def _with(self, entry: Data) -> tuple[SelectedResource, ApiContext]:
        choice = replace(self._choice, entry=type(self._choice.entry).model_validate(entry))
        return choice, self._context.quiet()
