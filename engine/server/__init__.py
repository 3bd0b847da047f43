"""`hopgraph serve`: the HTTP interface and its web page."""
