"""Trains the reader, which is System 1."""
