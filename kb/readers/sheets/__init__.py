"""Spreadsheets. A cell is read as it is shown, but never rounded."""
