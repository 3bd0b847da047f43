"""Trains and calibrates System 2."""
