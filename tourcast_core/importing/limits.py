"""The most that one file may hold."""

from tourcast_core.errors import TourCastError

MAX_BYTES = 200_000_000
MAX_CELLS = 20_000_000
MAX_SERIES = 50_000


def check_bytes(file: str, size: int, so_far: bool = False) -> None:
    if size > MAX_BYTES:
        least = "at least " if so_far else ""
        raise TourCastError(
            f"{file} holds {least}{size / 1e6:,.0f} MB, and the limit is "
            f"{MAX_BYTES / 1e6:,.0f} MB. Download fewer series or periods."
        )


def check_cells(file: str, cells: int) -> None:
    if cells > MAX_CELLS:
        raise TourCastError(
            f"{file} spans {cells:,} cells, and the limit is {MAX_CELLS:,}. "
            "Keep only the series and periods that you need, and delete any far-off cell."
        )


def check_series(file: str, count: int) -> None:
    if count > MAX_SERIES:
        raise TourCastError(
            f"{file} holds {count:,} series, and the limit is {MAX_SERIES:,}. "
            "Keep only the series that you need."
        )
