"""Generated questions that are answered in steps."""
