"""Trains the stage of System 2 that chooses among whole chains."""
