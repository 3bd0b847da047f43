"""Turns files and records into passages."""
