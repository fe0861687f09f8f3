"""Entropy measures over sliding windows, and the predictivity that each implies."""
