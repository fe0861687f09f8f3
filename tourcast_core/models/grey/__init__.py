"""Grey models, which fit a growth curve to the running total of a few recent values."""

from tourcast_core.models.grey.family import Grey

__all__ = ["Grey"]
