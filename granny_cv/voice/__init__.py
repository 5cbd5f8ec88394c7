"""What the referee says, and the voice that says it."""
