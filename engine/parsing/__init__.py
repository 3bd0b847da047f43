"""Parses a question into a semantic graph, and answers it from RDF."""
