"""The state as a page gets it."""
