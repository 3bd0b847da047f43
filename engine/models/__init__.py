"""Finds, loads and saves base models and trained weights."""
