"""Compiled kernels on disk, each filed under a hash of everything that went into it.

numba's own cache looks only at a kernel's file, so it misses a change in a callee or a constant
from another file. It also cannot be read from a read-only folder, as an installed app's may be.
"""

import hashlib
import logging
import os
import pickle
import platform
import sys
import uuid
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps
from numba.extending import is_jitted
from platformdirs import user_cache_path

from tourcast_core.resources import resource

_log = logging.getLogger(__name__)


class KernelCache(NullCache):
    """One file for each signature and processor, so that two processes never share a write."""

    def __init__(self, kernel: Any) -> None:
        self._kernel = kernel
        self._name = f"{kernel.__module__.removeprefix('tourcast_core.')}.{kernel.__name__}"

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        target_context.refresh()
        name = self._file_name(sig, target_context.codegen())
        for folder in (resource("kernels"), *_writable_folders()):
            with suppress(OSError, EOFError, pickle.UnpicklingError):
                saved = pickle.loads((folder / name).read_bytes())
                return CompileResult._rebuild(target_context, *saved)
        _log.info("Compiling %s%s", self._name, sig)
        return None

    def save_overload(self, sig: Any, cres: Any) -> None:
        if cres.library.has_dynamic_globals:  # addresses that hold only in this process
            return
        name = self._file_name(sig, cres.codegen)
        version = name.rpartition("-")[0]
        for folder in _writable_folders():
            with suppress(OSError):
                folder.mkdir(parents=True, exist_ok=True)
                draft = folder / f"{version}-{uuid.uuid4().hex[:8]}.part"
                draft.write_bytes(dumps(cres._reduce()))
                draft.replace(folder / name)
                for other in folder.glob(f"{self._name}-*"):
                    if not other.name.startswith(version):
                        other.unlink()
                return

    def _file_name(self, sig: Any, codegen: Any) -> str:
        tools = numba.__version__, np.__version__, sys.implementation.cache_tag
        # Not LLVM's own name for the system, which on macOS changes with every update.
        processor = sys.platform, platform.machine(), codegen.magic_tuple()[1:]
        types = [(str(each), getattr(each, "fields", ())) for each in getattr(sig, "args", sig)]
        version = _digest([tools, *_ingredients(self._kernel, set())])
        return f"{self._name}-{version}-{_digest([processor, types])}.nbc"


def _writable_folders() -> list[Path]:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return [Path(chosen)]
    own = user_cache_path("TourCast", appauthor=False) / "kernels"
    # A write inside a packaged app would break its signature.
    packaged = getattr(sys, "frozen", False)
    return [own] if packaged else [Path(__file__).parent / "__pycache__" / "kernels", own]


def _ingredients(value: Any, seen: set[Any]) -> Iterator[object]:
    """What the compiler builds in for a value: for a kernel, its code and all that it names."""
    if is_jitted(value):
        function = value.py_func
        yield function.__module__, function.__qualname__
        if value not in seen:
            seen.add(value)
            options = sorted(value.targetoptions.items())
            cells = [cell.cell_contents for cell in function.__closure__ or ()]
            named = list(_globals(function.__code__, function.__globals__))
            parts = [options, function.__code__, function.__defaults__, cells, named]
            yield from _ingredients(parts, seen)
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_names, value.co_argcount
        yield from _ingredients(value.co_consts, seen)
    elif isinstance(value, tuple | list | set | frozenset):
        yield len(value), getattr(value, "_fields", ())
        for item in value if isinstance(value, tuple | list) else sorted(value, key=repr):
            yield from _ingredients(item, seen)
    elif isinstance(value, np.ndarray):
        yield value.dtype.str, value.shape, value.tobytes()
    elif isinstance(value, ModuleType) or callable(value):  # their repr holds a path or an address
        yield getattr(value, "__name__", value), getattr(value, "_fields", ())
    else:
        yield value


def _globals(code: CodeType, namespace: dict[str, Any]) -> Iterator[Any]:
    for name in code.co_names:
        yield (value := namespace.get(name))
        if isinstance(value, ModuleType) and value.__name__.startswith("tourcast_core"):
            yield [vars(value).get(attribute) for attribute in code.co_names]
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _globals(inner, namespace)


def _digest(parts: list[object]) -> str:
    return hashlib.blake2b(repr(parts).encode(), digest_size=8).hexdigest()
