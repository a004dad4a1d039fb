"""What long work is doing now, as log records. An empty message says that it has ended."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

Item = TypeVar("Item")
log = logging.getLogger(__name__)


@contextmanager
def doing(what: str) -> Iterator[None]:
    log.info("%s", what)
    try:
        yield
    finally:
        log.info("")


def counting(
    verb: str, items: Sequence[Item], label: Callable[[Item], str] = str
) -> Iterator[Item]:
    for number, item in enumerate(items, 1):
        log.info("%s %s (%d of %d)", verb, label(item), number, len(items))
        yield item
    log.info("")
