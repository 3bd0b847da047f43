"""Builds and exports the graphs that hopgraph reasons over. Internal to hopgraph."""
