"""Turns files and records into passages: each format yields `blocks`, for `cutting` to cut."""

# Raise this whenever a file would be read differently: `add` then reads it again.
VERSION = 1
