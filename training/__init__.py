"""Training the long-term memories by self-play."""
