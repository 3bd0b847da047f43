"""The route over passages: retrieve paths, read them, explore onwards, and decide."""
