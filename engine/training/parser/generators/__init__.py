"""Questions about graphs, of kinds that the public sets lack."""
