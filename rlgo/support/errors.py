"""The one exception that users are meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager


class RlgoError(ValueError):
    """Bad input, or a request that cannot be met. The message is one line that names the cause."""


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    """Around the imports that only work with one of the package's extras installed."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise RlgoError(
            f"{error.name} is missing: run pip install '.[{extra}]' in rlgo's folder"
        ) from None
