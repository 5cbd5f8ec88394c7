"""The rules of the game: pure Python, in exact halves of an apple."""
