"""Everything that is said or shown in words, from one catalogue a language."""
