"""Grows a cognitive graph from the retriever's paths, and decides on an answer."""
