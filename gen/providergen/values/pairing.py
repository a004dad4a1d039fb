"""Which old thing is which new one, for `released`, `diff` and `audit`."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

Left = TypeVar("Left")
Right = TypeVar("Right")
PairingKey = tuple[Callable[[Left], Hashable], Callable[[Right], Hashable]]
"""One way to recognise a thing: a function for each side. None matches nothing."""


def pair(
    left: Iterable[Left], right: Iterable[Right], keys: Iterable[PairingKey[Left, Right]]
) -> list[tuple[Left, Right]]:
    """One to one, by each key in turn, so the surest key comes first.

    Of several that share a key, the first on each side pair, and the rest wait for a later key.
    """
    pairs = []
    free_left, free_right = dict(enumerate(left)), dict(enumerate(right))
    for left_key, right_key in keys:
        first_with = {right_key(free_right[index]): index for index in reversed(free_right)}
        first_with.pop(None, None)
        for index, item in list(free_left.items()):
            match = first_with.pop(left_key(item), None)
            if match is not None:
                pairs.append((free_left.pop(index), free_right.pop(match)))
    return pairs
