"""Word processors' and presenters' files. Each is turned into HTML, and read as that."""
