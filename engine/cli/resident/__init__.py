"""A process that keeps the models loaded between one user's `ask`s and `search`es.

A request is a line of JSON. So is each notice that comes back, and then the result or the error.
"""
