"""Sample values for one string, number or boolean."""

import math
from collections.abc import Iterator
from itertools import chain

from providergen.model import Checks, Type
from providergen.model.attribute import Scalar
from providergen.patterns import values_matching
from providergen.values.samples.fitting import text_fits
from providergen.vocabulary.fields import FORMAT_OF_WORD

_BY_FORMAT = {
    "uuid": "00000000-0000-4000-8000-{:012}",
    "email": "user{}@example.com",
    "uri": "https://example.com/{}",
    "hostname": "host{}.example.com",
    "date": "20{:02}-01-01",
    "date-time": "20{:02}-01-01T00:00:00Z",
    "time": "12:{:02}:00Z",
    "duration": "PT{}H",
    "ipv4": "192.0.2.{}",
    "ipv6": "2001:db8::{}",
    "cidr": "10.{}.0.0/16",
    "filename": "example{}.txt",
    "byte": "QUJD{:04}",
}
_LONGEST = 4096


def scalars(type_: Type, checks: Checks, name: str = "", format: str = "") -> Iterator[Scalar]:
    """Different values that pass the checks, the most natural first. There may be none."""
    if checks.enum:
        return iter(sorted(checks.enum, key=lambda value: value == ""))
    if type_ is Type.BOOLEAN:
        return iter((True, False))
    return _strings(checks, name, format) if type_ is Type.STRING else _numbers(type_, checks)


def formatted(format: str, number: int) -> str | None:
    template = _BY_FORMAT.get(FORMAT_OF_WORD.get(format, format))
    if template is None:
        return None
    return template.format(30 + number % 30 if "{:02}" in template else number)


def _numbers(type_: Type, checks: Checks) -> Iterator[int | float]:
    least = -math.inf if checks.minimum is None else checks.minimum
    most = math.inf if checks.maximum is None else checks.maximum
    start = math.ceil(max(least, min(1, most)))
    whole = chain(range(start, start + 100), range(start - 1, start - 100, -1))
    yield from (number for number in whole if least <= number <= most)
    if type_ is Type.NUMBER and most - least < 2:
        parts = {least + (most - least) * share for share in (0.25, 0.5)}
        yield from sorted(number for number in parts if number % 1)


def _strings(checks: Checks, name: str, format: str) -> Iterator[str]:
    least = int(checks.minimum or 0)
    most = _LONGEST if checks.maximum is None else int(checks.maximum)
    if least > _LONGEST:
        return
    kinds = (format, name.rpartition("_")[2])
    natural = (formatted(kind, number) for kind in kinds for number in range(1, 30))
    words = ("example", "sample", *(f"example{number}" for number in range(2, 30)))
    plain = (word.ljust(least, "x")[:most] for word in words)
    spelt = values_matching(checks.pattern, least)
    seen = set()
    for text in chain(natural, plain, spelt):
        if text and text not in seen and len(text) <= most and text_fits(text, checks):
            seen.add(text)
            yield text
