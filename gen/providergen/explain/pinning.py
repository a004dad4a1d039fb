"""Writes guesses into the config as overrides, for the user to check there."""

from typing import Any

from providergen.explain.config_edit import with_keys
from providergen.explain.guesses import Guess, guesses_in, guesses_under
from providergen.findings import printable
from providergen.infer.fields import Field, descendants
from providergen.model.sections import TYPE_KINDS
from providergen.pipeline import Build, rebuilt
from providergen.report.phrases import counted
from providergen.writer.single_file import save

_UNCHECKED = "Guessed:"


def pin_guesses(built: Build, typed: str | None) -> str:
    """Returns what to tell the user. The file changes only if it still generates."""
    guesses, config = guesses_under(built.model, typed), built.config
    if not guesses:
        return "No guesses."
    name, text = config.document.name, with_keys(config.document, _keys(built, guesses))
    left = len(guesses_in(rebuilt(built, text, name).model))
    # An edit that was made since the config was read must not be lost.
    save(name, text, replaces=lambda old: old == config.document.content)
    return (
        f"Wrote {counted(len(guesses), 'guess', 'guesses')} to {printable(name)}; {left} left. "
        f'Check the overrides whose reason starts with "{_UNCHECKED}", and correct those that are '
        "wrong."
    )


def _keys(built: Build, guesses: list[Guess]) -> dict[str, Any]:
    keys: dict[str, Any] = {}
    if built.config.settings.discovers_by_default:
        keys["discover"] = True
    for section in TYPE_KINDS:
        for choice in built.choices(section):
            own = [
                guess
                for guess in guesses
                if (guess.address.section, guess.address.resource.name) == (section, choice.name)
            ]
            if own:
                overrides = _overrides(built.fields(choice), own)
                entry = {"schema": {"attributes": {"overrides": overrides}}}
                keys.setdefault(section, {})[choice.name] = entry
    return keys


def _overrides(root: Field, guesses: list[Guess]) -> dict[str, Any]:
    overrides = {}
    for field in descendants(root):
        if own := [guess for guess in guesses if guess.address.path == field.path]:
            entry = {guess.about: guess.value for guess in own}
            if not (field.override and field.override.reason):
                reasons = dict.fromkeys(guess.reason.message for guess in own)
                entry["reason"] = " ".join((_UNCHECKED, *reasons))
            overrides[field.path_in_config] = entry
    return overrides
