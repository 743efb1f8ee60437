"""Errors that a user can act on."""

from importlib import import_module
from typing import Any


class OdetectError(ValueError):
    """A fault in the input or the set-up. Its message gives the cause and, where there is one, the remedy."""


def require(module: str, *, extra: str) -> Any:
    """Import an optional dependency, or say which extra brings it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise OdetectError(
            f'{module} is not installed. In your copy of odetect, run: pip install ".[{extra}]"'
        ) from error


def first_line(error: BaseException) -> str:
    """A library's error, short enough to quote in one of ours."""
    return next(iter(str(error).strip().splitlines()), type(error).__name__)
