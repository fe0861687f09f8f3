"""Compile every kernel for every kind of argument that it gets, and name the costly ones.

NUMBA_CACHE_DIR=FOLDER python -m build_spec.compile_kernels

The spec runs this for the processor that it builds for.
"""

import os
import pkgutil
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from numba.core import event
from numba.extending import is_jitted

import tourcast_core
from tourcast_core.analyses import ANALYSES
from tourcast_core.analyses.warm import invented
from tourcast_core.errors import TourCastError
from tourcast_core.periods import Frequency
from tourcast_core.planning.events import Event
from tourcast_core.series import Series
from tourcast_core.settings import fields_of


def main() -> None:
    with event.install_listener("numba:compile", clock := _Clock()):
        for frequency in Frequency:
            _run_everything(frequency)
    kernels = _kernels()
    for name, seconds in clock.seconds.most_common(5):
        print(f"{seconds:.1f} s to compile {name}")
    for name, kernel in kernels.items():
        if len(kernel.signatures) > 1:
            print(f"{len(kernel.signatures)} signatures of {name}")
    # A kernel that came from the cache brings its callees inside it, and they do not load.
    saved = {path.name.split("-")[0] for path in Path(os.environ["NUMBA_CACHE_DIR"]).iterdir()}
    if missed := [name for name in kernels if name.removeprefix("tourcast_core.") not in saved]:
        sys.exit(f"Nothing in {__file__} reaches these kernels: {', '.join(missed)}")


def _run_everything(frequency: Frequency) -> None:
    """The forecast in all its forms. Other analyses vary their settings only on monthly data."""
    panel = _panel(frequency)
    for entry in ANALYSES:
        analysis, series = entry.load(), panel[:2]
        trials: list[dict[str, Any]] = [{}]
        if entry.id == "forecast":
            series = panel
            trials += [*_choices(analysis.settings), *_influences(panel)]
        elif frequency is Frequency.MONTHLY:
            trials += _choices(analysis.settings)
        for changes in trials:
            with suppress(TourCastError):  # not every setting suits every series
                analysis.run(series, analysis.settings(**changes))


def _panel(frequency: Frequency) -> list[Series]:
    """A series for each route through the models: numba compiles anew for a read-only array."""
    length = 4 * frequency.per_year if frequency.in_days else max(9 * frequency.per_year, 40)
    plain = invented(frequency, length)
    steps = np.arange(length)
    altered = {
        "gaps": np.where(steps % 17 == 5, np.nan, plain.values),
        "zeros": np.where(steps % 5 == 2, 0, plain.values),
        "negative": plain.values - 130,
        "jump": plain.values * np.where(steps > length // 2, 3, 1),
    }
    return [
        plain,
        *(invented(frequency, length, share) for share in (0.6, 0.95)),
        *(invented(frequency, short) for short in (5, 2 * frequency.season + 6)),
        *(replace(plain, name=name, values=values) for name, values in altered.items()),
    ]


def _choices(settings: Any) -> Iterator[dict[str, Any]]:
    """Each value of each tick box and list, one at a time."""
    for field in fields_of(settings):
        if field.name in ("scale", "year_start") or field.many:
            continue
        for value in (False, True) if field.type is bool else field.choices or ():
            if value != field.default and value != "prophet":
                yield {field.name: value}


def _influences(panel: list[Series]) -> list[dict[str, Any]]:
    plain = panel[0]
    periods = [str(plain.first + step) for step in (len(plain) // 2, len(plain))]
    events = tuple(Event(name="Games", since=period) for period in periods)
    return [{"events": events}, {"explanatory": (panel[-1].name,)}]


def _kernels() -> dict[str, Any]:
    modules = pkgutil.walk_packages(tourcast_core.__path__, "tourcast_core.")
    found = [value for module in modules for value in vars(import_module(module.name)).values()]
    return {
        _name(value): value
        for value in found
        if is_jitted(value) and value.targetoptions.get("inline") != "always"
    }


def _name(kernel: Any) -> str:
    return f"{kernel.py_func.__module__}.{kernel.py_func.__name__}"


class _Clock(event.Listener):
    """Seconds spent compiling each kernel, apart from the other kernels that it calls."""

    def __init__(self) -> None:
        self.seconds: Counter[str] = Counter()
        self._open: list[str] = []
        self._since = 0.0

    def on_start(self, event: Any) -> None:
        self._charge()
        name = _name(event.data["dispatcher"])
        self._open.append(name if name.startswith("tourcast") or not self._open else self._open[-1])

    def on_end(self, event: Any) -> None:
        self._charge()
        self._open.pop()

    def _charge(self) -> None:
        now = time.perf_counter()
        if self._open:
            self.seconds[self._open[-1]] += now - self._since  # type: ignore[assignment]
        self._since = now


if __name__ == "__main__":
    main()
