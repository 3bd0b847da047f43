"""Fits the one confidence, last of all."""
