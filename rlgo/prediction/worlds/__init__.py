"""Small worlds whose every probability is known."""
