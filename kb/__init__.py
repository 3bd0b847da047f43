"""Sources of knowledge: files, indexes, tables, RDF graphs and wikis. Internal to hopgraph."""
