"""Sentences, words, names and quantities in English text."""
