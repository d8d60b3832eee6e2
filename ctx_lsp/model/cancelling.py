"""How a question that nobody needs any more is ended."""

from collections.abc import Callable

Checkpoint = Callable[[], None]
"""Called between the steps of a question. It may wait for more urgent work, and raises `Cancelled` to end it."""


class Cancelled(BaseException):
    """No `Exception`, so that a handler of failures does not take it for one."""
