"""Whether two texts are spellings of one value. The engine's `wire/meaning.go` is the twin."""

import json
import re
import unicodedata
from datetime import UTC, datetime
from fractions import Fraction

_MOMENT = re.compile(
    r"\d{4}-\d\d-\d\d(T\d\d:\d\d(:\d\d([.,]\d+)?(Z|[+-]\d\d:?\d\d)?|Z|[+-]\d\d:\d\d))?"
)
_NUMBER = re.compile(r"\d+(\.\d+)?")
_DURATION_PART = re.compile(r"(\d+(?:\.\d+)?)(ms|us|µs|ns|[wdhms])")
_ISO_DURATION = re.compile(r"p((?:[\d.]+[wd])*)(?:t((?:[\d.]+[hms])+))?")
_CLOCK = re.compile(r"(?:(\d+)[ .])?(\d+):(\d\d):(\d\d(?:\.\d+)?)")
_SECONDS_IN = {"w": 604800, "d": 86400, "h": 3600, "m": 60, "s": 1, "ms": 1e-3, "ns": 1e-9}
_SECONDS_IN |= dict.fromkeys(("us", "µs"), 1e-6)
_QUANTITY = re.compile(
    r"(?a)([+-]?(?:\d{1,99}(?:\.\d{0,99})?|\.\d{1,99})(?:[eE][+-]?\d\d?)?)([numkMGTPE]|[KMGTPE]i)?"
)
_FACTORS = {prefix: Fraction(1000) ** power for power, prefix in enumerate("kMGTPE", 1)}
_FACTORS |= {prefix: Fraction(1000) ** -power for power, prefix in enumerate("mun", 1)}
_FACTORS |= {f"{prefix}i": Fraction(1024) ** power for power, prefix in enumerate("KMGTPE", 1)}


def is_respelt(a: str, b: str) -> bool:
    """Whether they differ only in case, white space, Unicode form or the marks at their ends."""
    return _plain(a) == _plain(b)


def have_one_meaning(a: str, b: str) -> bool:
    tests = (is_same_moment, is_same_duration, is_same_quantity, is_same_json)
    return any(is_same(a, b) for is_same in tests)


def is_same_moment(a: str, b: str) -> bool:
    first, second = _moment(a), _moment(b)
    if first is None or second is None:
        return False
    return first in _with_fewer_digits(second) or second in _with_fewer_digits(first)


def is_same_duration(a: str, b: str) -> bool:
    first, second = _seconds(a), _seconds(b)
    return first is not None and second is not None and abs(first - second) < 1e-9


def is_same_quantity(a: str, b: str) -> bool:
    first, second = _quantity(a), _quantity(b)
    return first is not None and first == second


def is_same_json(a: str, b: str) -> bool:
    try:
        return _parsed(a) == _parsed(b)
    except (ValueError, RecursionError):
        return False


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split()).strip("#/.").lower()


def _parsed(text: str) -> object:
    """Numbers are wrapped, since Python takes `true` for 1."""

    def number(digits: str) -> tuple[int | float]:
        return (json.loads(digits),)

    return json.loads(text, parse_int=number, parse_float=number)


def _moment(text: str) -> datetime | None:
    """A time with no zone is taken for UTC."""
    text = text.replace(" ", "T", 1)
    try:
        moment = datetime.fromisoformat(text) if _MOMENT.fullmatch(text) else None
    except ValueError:
        return None
    return moment.replace(tzinfo=UTC) if moment and not moment.tzinfo else moment


def _with_fewer_digits(moment: datetime) -> list[datetime]:
    """Servers keep fewer digits of a second than they are sent."""
    fraction = moment.microsecond
    return [moment.replace(microsecond=fraction // unit * unit) for unit in (1, 1000, 1_000_000)]


def _seconds(text: str) -> float | None:
    """Reads 90, 1m30s, PT1M30S and 00:01:30. Months and years have no fixed length."""
    iso, clock = _ISO_DURATION.fullmatch(text.lower()), _CLOCK.fullmatch(text)
    if _NUMBER.fullmatch(text):
        text += "s"
    elif iso:
        text = iso.expand(r"\1\2")
    elif clock:
        text = clock.expand(r"0\1d\2h\3m\4s")
    if not text or _DURATION_PART.sub("", text).strip():
        return None
    return sum(float(count) * _SECONDS_IN[unit] for count, unit in _DURATION_PART.findall(text))


def _quantity(text: str) -> Fraction | None:
    """Reads a number with a metric or binary prefix, such as 500m or 2Gi."""
    found = _QUANTITY.fullmatch(text)
    return Fraction(found[1]) * _FACTORS.get(found[2], 1) if found else None
