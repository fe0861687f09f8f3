"""Widgets that present the core's types and know nothing of the session."""
