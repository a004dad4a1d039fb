"""The flags that are guesses, riskiest first. `replace` and `sensitive` count as flags here."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from providergen.explain.addresses import TypedAddress, addresses, find, is_within
from providergen.explain.snippets import key, override_lines
from providergen.explain.wire_guesses import wire_guess_lines
from providergen.findings import printable
from providergen.model import Attribute, Flag, Model, Reason, walk
from providergen.pipeline import Build
from providergen.report.phrases import counted, decision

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
    address: TypedAddress
    attribute: Attribute
    about: str

    @property
    def outcome(self) -> str:
        return decision(self.attribute, self.about)

    @property
    def value(self) -> str | bool:
        """As an override states it."""
        value = getattr(self.attribute, self.about)
        return value if isinstance(value, bool) else str(value)

    @property
    def reason(self) -> Reason:
        """The weak one that makes it a guess, and of several the one that sets it apart."""
        reasons = [r for r in self.attribute.reasons if r.about == self.about and not r.overruled]
        weak = [r for r in reasons if r.strength in ("hint", "fallback")] or reasons[:1]
        return next((r for r in weak if r.claim in ("required", "server_fills")), weak[0])


def guesses_in(model: Model) -> list[Guess]:
    found = [guess for address in addresses(model).values() for guess in _under(address)]
    return sorted(found, key=lambda g: (list(_RISKS).index(g.outcome), g.address.path.count(".")))


def _under(holder: TypedAddress) -> Iterator[Guess]:
    for path, attribute in walk(holder.resource.attributes):
        for about in attribute.guesses:
            yield Guess(holder._replace(path=path, attribute=attribute), attribute, about)


def guesses_under(model: Model, typed: str | None) -> list[Guess]:
    """Those of the resource or attribute that the user names, or else all."""
    within = find(model, typed) if typed else None
    return [guess for guess in guesses_in(model) if is_within(guess.address, within)]


def guess_list(built: Build, typed: str | None) -> str:
    guesses = guesses_under(built.model, typed)
    on_the_wire = wire_guess_lines(built, find(built.model, typed) if typed else None)
    if not guesses:
        lines = ["No guessed flags.", *on_the_wire] if on_the_wire else ["No guesses."]
        return "\n".join(map(printable, lines))
    lines = [f"{counted(len(guesses), 'guess', 'guesses')}, riskiest first."]
    for outcome, alike in groupby(guesses, lambda guess: guess.outcome):
        lines += ["", f"Guessed: {outcome}. If that is wrong, {_RISKS[outcome]}."]
        by_message = sorted(alike, key=lambda guess: guess.reason.message)
        for message, same in groupby(by_message, lambda guess: guess.reason.message):
            lines += [f"  {message}", *(_cited(built, guess) for guess in same)]
    lines += [*on_the_wire, "", "With -c, --write merges these lines into the config."]
    lines += ["They settle the guessed flags. Correct those that are wrong:", ""]
    return "\n".join(map(printable, lines + override_lines(built, _settling(guesses))))


def _cited(built: Build, guess: Guess) -> str:
    file, line = built.position(guess.reason)
    return f"    {guess.address}  {file}:{line}"


def _settling(guesses: list[Guess]) -> Iterator[tuple[TypedAddress, list[str]]]:
    by_attribute: dict[str, list[Guess]] = {}
    for guess in guesses:
        by_attribute.setdefault(str(guess.address), []).append(guess)
    for _, group in sorted(by_attribute.items()):
        values = (f"{g.about}: {str(g.value).lower()}" for g in group)
        yield group[0].address, [f"{key(group[0].address.path)}: {{{', '.join(values)}}}"]
