"""The one exception that users are meant to see."""


class GrannyError(Exception):
    """A fault the user can mend. Its text is one line that names the cause and the remedy."""
