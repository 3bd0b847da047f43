"""Chains that take one hop in text and another in facts."""
