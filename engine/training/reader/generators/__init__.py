"""Text questions of kinds that the public sets lack. The other text networks see some too."""
