"""The decisions that are guesses, riskiest first."""

from collections.abc import Iterator
from typing import NamedTuple

from providergen.findings import printable
from providergen.model import Attribute, Flag, Model, walk
from providergen.pipeline import Build
from providergen.report.lookup import Address, addresses, find
from providergen.report.phrases import counted, decision
from providergen.report.snippets import key, override_lines

# What it costs users if the guess is wrong, the worst first.
_RISKS = {
    "replaces the resource": "an edit destroys a resource that could have been updated",
    Flag.REQUIRED.value: "valid configurations are refused",
    Flag.COMPUTED.value: "users cannot set it",
    Flag.OPTIONAL_COMPUTED.value: "removing it from a configuration changes nothing",
    "updates in place": "an edit fails at apply, or is ignored",
    Flag.OPTIONAL.value: "apply fails without it, or the server ignores it",
    "not sensitive": "plans show a secret",
    "sensitive": "plans hide a harmless value",
}


class Guess(NamedTuple):
    address: Address
    attribute: Attribute
    about: str

    @property
    def outcome(self) -> str:
        return decision(self.attribute, self.about)


def guesses_in(model: Model) -> list[Guess]:
    found = [guess for address in addresses(model).values() for guess in _under(address)]
    return sorted(found, key=lambda g: (list(_RISKS).index(g.outcome), g.address.path.count(".")))


def _under(holder: Address) -> Iterator[Guess]:
    for path, attribute in walk(holder.resource.attributes):
        for about in attribute.guesses:
            yield Guess(holder._replace(path=path, attribute=attribute), attribute, about)


def guess_list(built: Build, typed: str | None) -> str:
    guesses = guesses_in(built.model)
    if typed:
        within = f"{find(built.model, typed)}."
        guesses = [guess for guess in guesses if f"{guess.address}.".startswith(within)]
    if not guesses:
        return "No guesses."
    lines, outcome = [f"{counted(len(guesses), 'guess', 'guesses')}, riskiest first."], None
    for guess in guesses:
        if guess.outcome != outcome:
            outcome = guess.outcome
            lines += ["", f"Guessed: {outcome}. If that is wrong, {_RISKS[outcome]}."]
        lines += _cited(built, guess)
    lines += ["", "Merged into the config, these settle them. Correct those that are wrong:", ""]
    return "\n".join(map(printable, lines + override_lines(built, _settling(guesses))))


def _cited(built: Build, guess: Guess) -> list[str]:
    reasons = [r for r in guess.attribute.reasons if r.about == guess.about and not r.overruled]
    reason = next((r for r in reasons if r.strength in ("hint", "fallback")), reasons[0])
    file, line = built.position(reason)
    return [f"  {guess.address}", f"    {file}:{line}: {reason.message}"]


def _settling(guesses: list[Guess]) -> Iterator[tuple[Address, list[str]]]:
    by_attribute: dict[str, list[Guess]] = {}
    for guess in guesses:
        by_attribute.setdefault(str(guess.address), []).append(guess)
    for _, group in sorted(by_attribute.items()):
        values = (f"{g.about}: {str(getattr(g.attribute, g.about)).lower()}" for g in group)
        yield group[0].address, [f"{key(group[0].address.path)}: {{{', '.join(values)}}}"]
