"""The errors that TourCast raises on purpose. Each message is written for a planner."""


class TourCastError(Exception):
    """Something the user can put right: the message says what, where and how."""


class FitError(TourCastError):
    """A model cannot be fitted to one series. It never stops the others."""


class Cancelled(Exception):  # noqa: N818
    """The user stopped the job."""
