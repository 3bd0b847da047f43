"""RDF graphs: where they are kept, which vocabulary they use, and what their things are called."""
