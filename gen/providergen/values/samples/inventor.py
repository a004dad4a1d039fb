"""Values to try. Each text begins with the run's random prefix, and no two are the same."""

import random
import re
import string
from collections.abc import Iterator, Sequence
from itertools import count, islice
from typing import Any
from uuid import UUID

from providergen.model import Attribute, Checks, Type
from providergen.naming import singular, words
from providergen.spec import Kind, Schema
from providergen.values.samples.fitting import text_fits
from providergen.values.samples.nesting import in_collections
from providergen.values.samples.scalars import formatted, scalars
from providergen.vocabulary.fields import COLOUR_WORDS, EMAIL_WORDS, HOST_WORDS, URL_WORDS

# One order in 24 survives a server that sorts or hashes them.
_ELEMENTS = 4
_MOST_CHOICES = 4


class Inventor:
    def __init__(self, prefix: str = "", seed: str | None = None) -> None:
        """With a `seed`, it makes the same values each time."""
        self.chance = random.SystemRandom() if seed is None else random.Random(seed)
        letters = (self.chance.choice(string.ascii_lowercase) for _ in range(5))
        self.prefix = prefix or "pg" + "".join(letters)
        self._serials = map(str, count(100 if seed is None else self.chance.randrange(1000, 9900)))
        self._turns = count()

    def text(self, checks: Checks | None = None) -> str | None:
        """A new name with the prefix, if the checks allow one."""
        checks, name = checks or Checks(), self._name()
        letters = name.translate(str.maketrans(string.digits, "abcdefghij"))
        spellings = (name, letters, name.upper(), letters.upper(), f"/{name}", f"{name}.invalid")
        padded = (
            candidate.ljust(int(checks.minimum or 0), candidate[-1]) for candidate in spellings
        )
        return next((spelling for spelling in padded if text_fits(spelling, checks)), None)

    def renewed(self, value: Any) -> Any:
        """Another name of the same form."""
        if not isinstance(value, str):
            return value
        return re.sub(rf"(?<={self.prefix})\d+", lambda _: next(self._serials), value)

    def candidates(
        self, schema: Schema, attribute: Attribute, usual: Any = None, avoided: Sequence[Any] = ()
    ) -> list[Any]:
        """For an attribute with no members, the likeliest first, without `usual` or `avoided`."""
        *layers, kind = attribute.type, *attribute.elements
        for _ in layers:
            schema = schema.element or schema
        checks = attribute.element_checks if layers else attribute.checks

        def leaves() -> list[Any]:
            if kind is Type.JSON:
                return self._json(schema, usual)
            return list(self._scalars(kind, checks, attribute, schema.format, usual, avoided))

        found = leaves()
        if layers == [Type.LIST] and kind in (Type.STRING, Type.INTEGER) and found:
            most = int(min(attribute.checks.maximum or _ELEMENTS, _ELEMENTS))
            several = found if checks.enum else [leaves()[0] for _ in range(most)]
            found = [
                sorted(set(several), reverse=True)[:most],
                *([candidate] for candidate in found),
            ]
        else:
            found = [in_collections(layers, [leaf], self._as_map) for leaf in found]
        found = [candidate for candidate in found if candidate not in avoided]
        distinct = [
            candidate
            for n, candidate in enumerate(found)
            if candidate != usual and candidate not in found[:n]
        ]
        return distinct[:_MOST_CHOICES]

    def _as_map(self, items: list[Any]) -> dict[str, Any]:
        return {self._name(): item for item in items}

    def _name(self) -> str:
        return self.prefix + next(self._serials)

    def _scalars(
        self,
        kind: Type,
        checks: Checks,
        attribute: Attribute,
        form: str,
        usual: Any,
        avoided: Sequence[Any],
    ) -> Iterator[Any]:
        if checks.enum or kind is Type.BOOLEAN:
            choices = list(scalars(kind, checks))
            if kind is Type.BOOLEAN:
                yield not usual
            else:
                yield from (choice for choice in choices if choice != "")
            return
        turn = next(self._turns)
        if kind is not Type.STRING:
            # Small, since a number may be how many to pay for.
            numbers = [
                number
                for number in islice(scalars(kind, checks), 1, 9 + len(avoided))
                if number != usual and number not in avoided
            ]
            numbers = numbers or list(islice(scalars(kind, checks), 2))
            yield from [numbers[turn % len(numbers)]] if numbers else ()
            return
        fitting = [
            text
            for text in self._texts(attribute, form, usual, turn, checks)
            if text and text_fits(text, checks)
        ]
        yield from fitting or islice(scalars(kind, checks, attribute.name, form), _MOST_CHOICES)

    def _texts(
        self, attribute: Attribute, form: str, usual: Any, turn: int, checks: Checks
    ) -> Iterator[str | None]:
        last = singular("".join(words(attribute.wire_name or attribute.name)[-1:]))
        hours = 2 + turn % 7
        hints = {form, last}
        if attribute.compare_as == "duration":
            yield from (f"{hours}h", f"PT{hours}H", str(hours * 3600))
            return
        if isinstance(usual, str) and usual.lstrip("-").isdecimal():
            yield str(hours)
        in_format = formatted(form, 1 + turn % 28) or formatted(last, 1 + turn % 28)
        # No name under .invalid resolves, so the server has nobody to call.
        if hints & URL_WORDS or "uri" in form:
            yield f"https://{self.text()}.invalid/"
        elif hints & EMAIL_WORDS:
            yield f"{self.text()}@example.com"
        elif hints & HOST_WORDS:
            yield f"{self.text()}.invalid"
        elif hints & {"uuid", "guid"}:
            yield str(UUID(bytes=self.chance.randbytes(16), version=4))
        elif hints & COLOUR_WORDS:
            yield f"#{self.chance.randbytes(3).hex()}"
        elif attribute.compare_as == "json":
            yield f'{{"{self.text()}":"{self.text()}"}}'
        elif in_format:
            yield in_format
        elif attribute.sensitive:
            yield f"{self.text()}Aa1!{self.chance.randbytes(8).hex()}"
        yield self.text(checks)

    def _json(self, schema: Schema, usual: Any) -> list[Any]:
        by_kind = {
            Kind.OBJECT: {self.text(): self.text()},
            Kind.STRING: self.text(),
            Kind.ARRAY: [self.text()],
            Kind.INTEGER: 2 + next(self._turns) % 7,
        }
        kinds = {Kind.ARRAY} if isinstance(usual, list) else schema.kinds | {schema.kind}
        allowed = [value for kind, value in by_kind.items() if kind in kinds]
        return allowed or list(by_kind.values())[:2]
