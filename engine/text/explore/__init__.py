"""Grows a cognitive graph from the retriever's paths, and describes it for System 2."""
