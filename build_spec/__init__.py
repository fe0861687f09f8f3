"""Building, wrapping and checking the stand-alone app."""
