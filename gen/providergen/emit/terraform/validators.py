"""An attribute's checks, as calls into terraform-plugin-framework-validators."""

import math
import sys
from collections.abc import Iterator, Sequence

from providergen.emit.terraform.framework import VALUES
from providergen.emit.terraform.syntax import INT64, call, is_inexact, literal, quote, raw
from providergen.model import Attribute, Checks, Flag, Type

# A length is a Go int, and providers are also released for 32-bit machines.
_LENGTHS = range(1, 2**31)


def validators(attribute: Attribute) -> list[str]:
    kinds = (attribute.type, *attribute.elements)
    return [*_of_value(attribute.type, attribute.checks), *_of_elements(kinds, attribute)]


def of_presence(attribute: Attribute, is_required: bool) -> list[str]:
    """What a block has no field to say, and the size of a collection that wraps one object."""
    package = f"{VALUES[attribute.terraform_types[0]].lower()}validator"
    calls = [f"{package}.IsRequired()"] if attribute.block and is_required else []
    if attribute.wrapped_in:
        needs_one = is_required and not attribute.block
        calls.append(f"{package}.SizeBetween(1, 1)" if needs_one else f"{package}.SizeAtMost(1)")
    if is_single_block(attribute):
        required = (m.name for m in attribute.attributes if m.flag is Flag.REQUIRED)
        paths = [f"path.MatchRelative().AtName({quote(name)})" for name in required]
        calls += [call(f"{package}.AlsoRequires", paths)] if paths else []
    return calls


def is_single_block(attribute: Attribute) -> bool:
    """The framework would ask for its required members even where the block is absent."""
    return attribute.block and attribute.terraform_types == (Type.OBJECT,)


def _of_elements(kinds: Sequence[Type], attribute: Attribute) -> Iterator[str]:
    # The library has no way to check the booleans in a collection.
    if len(kinds) < 2 or kinds[-1] is Type.BOOLEAN:
        return
    if kinds[1].is_collection:
        inner = list(_of_elements(kinds[1:], attribute))
    else:
        inner = list(_of_value(kinds[1], attribute.element_checks))
    if inner:
        yield call(f"{VALUES[kinds[0]].lower()}validator.Value{VALUES[kinds[1]]}sAre", inner)


def _of_value(kind: Type, checks: Checks) -> Iterator[str]:
    package = f"{VALUES[kind].lower()}validator"
    allowed = list(dict.fromkeys(text for value in checks.enum if (text := literal(value, kind))))
    if kind is Type.BOOLEAN:
        if len(allowed) == 1:
            yield call(f"{package}.Equals", allowed)
        return
    if kind in (Type.OBJECT, Type.JSON):
        return
    if kind is Type.NUMBER and any(map(is_inexact, allowed)):
        # OneOf compares at Terraform's precision, where 0.1 is not the float64 0.1.
        yield call(f"{package}.Any", [f"{package}.Between({text}, {text})" for text in allowed])
    elif allowed:
        yield call(f"{package}.OneOf", allowed)

    measure = "Size" if kind.is_collection else "UTF8Length" if kind is Type.STRING else ""
    low, high = _bounds(kind, checks)
    if low and high:
        yield f"{package}.{measure}Between({low}, {high})"
    elif low:
        yield f"{package}.{measure}AtLeast({low})"
    elif high:
        yield f"{package}.{measure}AtMost({high})"

    if checks.pattern and kind is Type.STRING:
        yield f'{package}.RegexMatches(regexp.MustCompile({raw(checks.pattern)}), "")'


def _bounds(kind: Type, checks: Checks) -> tuple[str | None, str | None]:
    """Leaves out a bound that Go cannot hold: every value that it can hold is within it."""
    low, high = (
        bound if bound is not None and abs(bound) <= sys.float_info.max else None
        for bound in (checks.minimum, checks.maximum)
    )
    if kind is Type.NUMBER:
        return (
            None if low is None else literal(low, kind),
            None if high is None else literal(high, kind),
        )
    lows, highs = (INT64, INT64) if kind is Type.INTEGER else (_LENGTHS, range(_LENGTHS.stop))
    return (
        str(math.ceil(low)) if low is not None and math.ceil(low) in lows else None,
        str(math.floor(high)) if high is not None and math.floor(high) in highs else None,
    )
