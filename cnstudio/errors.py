"""Failures that a user can act on."""

from collections.abc import Iterator
from contextlib import contextmanager


class UserError(Exception):
    """Its message names the cause and what to do, and is shown as it is, without a traceback."""


@contextmanager
def explaining(problem: str, fault: type[Exception] = OSError) -> Iterator[None]:
    """Makes a `UserError` of that kind of fault: the problem, and then its cause."""
    try:
        yield
    except fault as error:
        raise UserError(f"{problem}: {getattr(error, 'strerror', error)}.") from None
