"""Answers that a user has put right, each of which holds while its source is unchanged."""
