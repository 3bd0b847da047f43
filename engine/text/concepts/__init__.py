"""Gives the reader the concepts behind the words that it reads."""
