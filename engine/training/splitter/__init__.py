"""Trains the splitter on questions whose parts are marked."""
