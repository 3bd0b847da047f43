"""Semantic graphs: their structure, the actions that grow them, their SPARQL and their `Data`."""
