"""Timing, data and the peers' environment, for every benchmark."""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tourcast_core.series import Series

ROOT = Path(__file__).resolve().parents[1]
SHARED = Path(os.environ.get("TOURCAST_SHARED", ROOT.parent / "shared"))
_ONE_CORE = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"), "1")


def panel(name: str) -> tuple[Series, ...]:
    from tourcast_core.importing import read_file

    path = SHARED / "data" / "panels" / f"{name}.csv"
    if not path.is_file():
        sys.exit(f"{path} is absent. Set TOURCAST_SHARED to the folder of shared data.")
    return read_file(path).series


def best_time(work: Callable[[], object], repeats: int = 3) -> float:
    """The fastest of several runs in seconds, after one that loads and compiles."""
    work()
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def ask_peer(module: str, function: str, *arguments: object) -> Any:
    """Call a function of benchmarks/peers on one core, in the Python that TOURCAST_PEERS names."""
    python = os.environ.get("TOURCAST_PEERS") or sys.exit(
        "Set TOURCAST_PEERS to a Python that has statsforecast and pymoo installed."
    )
    with tempfile.TemporaryDirectory() as folder:
        exchange = Path(folder) / "call.pickle"
        exchange.write_bytes(pickle.dumps((module, function, arguments)))
        command = [python, "-W", "ignore", "-m", "benchmarks.harness", str(exchange)]
        subprocess.run(command, cwd=ROOT, env=os.environ | _ONE_CORE, check=True)
        return pickle.loads(exchange.read_bytes())


def row(*cells: object) -> None:
    print("|", " | ".join("" if cell is None else str(cell) for cell in cells), "|", flush=True)


def heading(*cells: object) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def report(work: str, ours: float, peer: str, theirs: float) -> None:
    """Print one row of the speed table, from times in seconds."""
    cells = work, f"{ours * 1e3:.3g} ms", peer, f"{theirs * 1e3:,.4g} ms", f"{theirs / ours:.1f}x"
    row(*cells)


def _answer(exchange: Path) -> None:
    module, function, arguments = pickle.loads(exchange.read_bytes())
    answer = getattr(import_module(f"benchmarks.peers.{module}"), function)(*arguments)
    exchange.write_bytes(pickle.dumps(answer))


if __name__ == "__main__":
    _answer(Path(sys.argv[1]))
