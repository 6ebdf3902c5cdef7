"""A player: one of the two searches, with a clock and the endgame logic around it."""
