"""Answers a question in steps, each of which asks a simpler question."""
