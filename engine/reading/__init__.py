"""System 1 at work: what it is shown, and what its outputs mean."""
