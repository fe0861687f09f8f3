"""What the planner knows, and decides, beyond the data."""
