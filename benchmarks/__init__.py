"""Accuracy, speed and memory. docs/figures.md says how to run each, and what it last gave."""
