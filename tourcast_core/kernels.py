"""How every compiled inner loop is built: cached on disk, and free of the GIL."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"cache": True, "nogil": True, "error_model": "numpy"}
# Sums may be reordered, so that they vectorise. NaN and infinity keep their meaning.
_HOT: dict[str, Any] = {"fastmath": {"reassoc", "contract", "nsz"}, "_nrt": False}


def kernel(function: Function) -> Function:
    """Compile a function with strict floating-point arithmetic."""
    return cast(Function, njit(**_OPTIONS)(function))


def hot_kernel(function: Function) -> Function:
    """Compile a function that allocates nothing, without reference counting on its arrays."""
    return cast(Function, njit(**_OPTIONS, **_HOT)(function))


def inlined_kernel(function: Function) -> Function:
    """Compile a function into its callers, which lets it take a kernel and still be cached."""
    return cast(Function, njit(**_OPTIONS, inline="always")(function))
