"""Shocks, lasting shifts and one-off values, found from the data alone."""
