"""Measures answers against gold files."""
