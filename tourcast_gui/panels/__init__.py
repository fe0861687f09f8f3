"""The parts of the window. Each presents the session and knows no other panel."""
