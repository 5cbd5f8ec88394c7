"""Runs the referee: its effects, the camera and the lessons. The page and the terminal share it."""
