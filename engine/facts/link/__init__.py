"""Finds the things and relations of a knowledge base that a question's words may mean."""
