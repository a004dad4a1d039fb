"""The settings for the wire that are guesses."""

from collections.abc import Iterator
from itertools import groupby

from providergen.explain.addresses import TypedAddress, addresses, is_within
from providergen.explain.wire import (
    WireSetting,
    attribute_settings,
    candidate_lines,
    resource_settings,
)
from providergen.infer.evidence import Strength
from providergen.model import Model, walk
from providergen.pipeline import Build
from providergen.report.phrases import counted


def wire_guess_lines(built: Build, within: TypedAddress | None) -> list[str]:
    """Defaults that the engine checks as it goes are many and alike, so they are only counted."""
    settings = [pair for pair in _settings(built.model) if is_within(pair[0], within)]
    guesses = [pair for pair in settings if pair[1].strength is Strength.HINT]
    defaults = sum(setting.strength is Strength.FALLBACK for _, setting in settings)
    lines = []
    if guesses:
        number = counted(len(guesses), "setting for the wire is", "settings for the wire are")
        lines += ["", f"{number} guessed. --strict and --write leave settings out."]
        lines += ["If one is wrong, give its key in the config."]
    for heading, alike in groupby(sorted(guesses, key=_heading), _heading):
        lines += ["", heading]
        for address, setting in alike:
            file, line = built.position(setting.reasons[-1])
            lines.append(f"  {address}  {setting.name}: {setting.value}  {file}:{line}")
            lines += candidate_lines(setting, "    ")
    if defaults:
        number = counted(defaults, "attribute")
        lines += ["", f"Not listed: the usual ways to remove {number}, which each apply checks."]
    return lines


def _heading(guess: tuple[TypedAddress, WireSetting]) -> str:
    setting = guess[1]
    return f"Guessed: {setting.name.rpartition('.')[2]}. {setting.reasons[-1].message}"


def _settings(model: Model) -> Iterator[tuple[TypedAddress, WireSetting]]:
    for address in addresses(model).values():
        for setting in resource_settings(address.resource):
            yield address, setting
        if address.section != "resources":
            continue
        # Only what users send is ever cleared, merged or compared.
        for path, attribute in walk(address.resource.attributes):
            if attribute.flag.is_settable:
                for setting in attribute_settings(attribute):
                    yield address._replace(path=path, attribute=attribute), setting
