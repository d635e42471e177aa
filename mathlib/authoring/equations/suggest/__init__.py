"""Likely declarations for the symbols of a page that has none. They are guesses, and decide no check."""
