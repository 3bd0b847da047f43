"""Tables to compute over: those of files, as triples, and the classes of a plain RDF graph."""
