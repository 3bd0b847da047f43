"""Grows candidate semantic graphs along the relations that the knowledge base has."""
