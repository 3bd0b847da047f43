"""Text questions that only System 2 learns from."""
