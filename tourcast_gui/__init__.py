"""The TourCast window."""
