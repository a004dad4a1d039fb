"""Progress as one line of the terminal, which each step overwrites."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

import click

from providergen import progress
from providergen.findings import printable


class _StatusLine(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        text = printable(record.getMessage())[: shutil.get_terminal_size().columns - 1]
        click.echo(f"\r\x1b[K{text}", err=True, nl=False, color=True)


@contextmanager
def status_line() -> Iterator[None]:
    handler = _StatusLine()
    progress.log.addHandler(handler)
    progress.log.setLevel(logging.INFO)
    try:
        yield
    finally:
        progress.log.info("")
        progress.log.removeHandler(handler)
