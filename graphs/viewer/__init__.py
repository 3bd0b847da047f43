"""The files that draw a graph in a browser. Cytoscape.js keeps its licence in its header."""
