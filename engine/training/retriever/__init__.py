"""Trains the path retriever."""
