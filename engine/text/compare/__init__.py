"""Settles a question about two things by the values that the text gives each."""
