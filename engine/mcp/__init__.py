"""`hopgraph mcp`: read-only tools for an assistant."""
