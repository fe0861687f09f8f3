"""Accuracy and speed, measured beside the peers. See docs/benchmarks.md."""
