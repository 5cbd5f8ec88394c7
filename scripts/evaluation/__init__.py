"""Measure the product on generated homes, and its speed."""
