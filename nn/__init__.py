"""Networks and their shipped weights: tensors and graphs in, tensors out. Internal to hopgraph."""
