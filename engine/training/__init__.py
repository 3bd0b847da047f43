"""Trains each network from labelled questions."""
