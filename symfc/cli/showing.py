"""Standard output, which may be a pipe whose reader has gone or a file on a full disk."""

import errno
import os
import sys

import click

from symfc.errors import SymfcError

_READER_HAS_GONE = (errno.EPIPE, errno.EINVAL)  # Windows gives the second


def show(text: str, end: str = "\n") -> None:
    """Print the text. With no reader the command goes on, so its files and exit status stand."""
    try:
        click.echo(text + end, nl=False)
    except OSError as error:
        with open(os.devnull, "wb") as nowhere:  # or Python's last flush would fail again
            os.dup2(nowhere.fileno(), sys.stdout.fileno())
        if error.errno not in _READER_HAS_GONE:
            raise SymfcError(f"cannot write to standard output: {error.strerror}") from None
