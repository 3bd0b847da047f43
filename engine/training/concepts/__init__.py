"""Builds the concept vectors of WordNet and NELL, and WordNet's lexicon."""
