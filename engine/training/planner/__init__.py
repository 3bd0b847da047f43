"""Trains the planner, from questions with SQL or with only their answers."""
