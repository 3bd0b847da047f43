"""Sources of knowledge: file readers and the passage index. Internal to hopgraph."""
