"""The route over RDF: link things, grow semantic graphs, score them, and execute the best."""
