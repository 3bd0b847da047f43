"""Trains the parser: its guide, its linker and its scorers."""
