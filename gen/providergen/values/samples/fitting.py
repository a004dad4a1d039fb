"""Whether an attribute accepts a value. Many examples in specs break their own schemas."""

from typing import Any

from providergen.model import Attribute, Checks, Type
from providergen.patterns import matches

_PYTHON_TYPES = {
    Type.STRING: (str,),
    Type.INTEGER: (int,),
    Type.NUMBER: (int, float),
    Type.BOOLEAN: (bool,),
    Type.LIST: (list,),
    Type.SET: (list,),
    Type.MAP: (dict,),
}
# Above this a float64, and so a number on its way through JSON, is no longer exact.
_LARGEST = 2**53


def fits(attribute: Attribute, value: Any) -> bool:
    """For any attribute but an object or a collection of objects."""
    kinds = (attribute.type, *attribute.elements)
    return _fits(kinds, value, attribute.checks, attribute.element_checks)


def text_fits(text: str, checks: Checks) -> bool:
    return _fits((Type.STRING,), text, checks, checks)


def _fits(kinds: tuple[Type, ...], value: Any, checks: Checks, element_checks: Checks) -> bool:
    kind, inner = kinds[0], kinds[1:]
    if kind is Type.JSON:
        return not checks.enum
    if type(value) not in _PYTHON_TYPES.get(kind, ()):
        return False
    size = len(value) if isinstance(value, str | list | dict) else value
    least = -_LARGEST if checks.minimum is None else checks.minimum
    most = _LARGEST if checks.maximum is None else checks.maximum
    if not least <= size <= most:
        return False
    if not inner:
        is_spelt = kind is not Type.STRING or matches(checks.pattern, value)
        return is_spelt and (not checks.enum or value in checks.enum)
    items = list(value.values() if kind is Type.MAP else value)
    if kind is Type.SET and any(items.count(item) > 1 for item in items):
        return False
    own = element_checks if len(inner) == 1 else Checks()
    return Type.JSON not in inner and all(_fits(inner, i, own, element_checks) for i in items)
