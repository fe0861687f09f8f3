"""How every compiled inner loop is built: cached on disk, and free of the GIL."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit
from numba.core import event

from tourcast_core.errors import Cancelled
from tourcast_core.kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy"}
# Sums may be reordered, so that they vectorise. NaN and infinity keep their meaning.
_HOT: dict[str, Any] = {"fastmath": {"reassoc", "contract", "nsz"}, "_nrt": False}


def kernel(function: Function) -> Function:
    """Compile a function with strict floating-point arithmetic."""
    return _compiled(function)


def hot_kernel(function: Function) -> Function:
    """Compile a function that allocates nothing, without reference counting on its arrays."""
    return _compiled(function, **_HOT)


def inlined_kernel(function: Function) -> Function:
    """Compile a function into its callers, which lets it take a kernel and still be cached."""
    return _compiled(function, inline="always")


def stop_compiling() -> None:
    """Make the compiler give up at its next step, on any thread, for the rest of the process."""
    event.register("numba:run_pass", _Refusal())


def _compiled(function: Function, **options: Any) -> Function:
    compiled = njit(**_OPTIONS, **options)(function)
    compiled._cache = KernelCache(compiled)
    return cast(Function, compiled)


class _Refusal(event.Listener):
    def on_start(self, event: object) -> None:
        raise Cancelled

    def on_end(self, event: object) -> None:
        pass
