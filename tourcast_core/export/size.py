"""How large a chart is drawn."""

from dataclasses import dataclass

from tourcast_core.errors import TourCastError
from tourcast_core.settings import Settings, setting

CM_PER_INCH = 2.54
_MOST_PIXELS = 12_000


@dataclass(frozen=True, kw_only=True)
class PictureSize(Settings):
    """Letters keep their size in points, so a chart reads well when placed at its own size."""

    width: float = setting(25.4, "Width", "A chart's width in cm.", minimum=10, maximum=120)
    height: float | None = setting(
        None, "Height", "Its height in cm.", minimum=5, maximum=120, unset="To fit"
    )
    dpi: int = setting(200, "Resolution", "A PNG's pixels per inch.", minimum=50, maximum=1200)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.pixels(max(self.width, self.height or 0)) > _MOST_PIXELS:
            raise TourCastError(
                f"A picture can be {_MOST_PIXELS:,} pixels a side at most. "
                "Lower its size or its resolution."
            )

    def pixels(self, centimetres: float) -> int:
        return round(centimetres / CM_PER_INCH * self.dpi)
