"""The scene generator: seeded pictures of unknown sets on unknown tables, with their truth."""
