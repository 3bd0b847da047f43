"""Fictional spreadsheets and questions about them, for what the public sets lack."""
