"""Rates the candidate graphs with the gated graph network."""
