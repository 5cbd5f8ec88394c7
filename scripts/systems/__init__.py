"""Checks on other systems and browsers. They need more than CI installs."""
