"""The system's voice."""
