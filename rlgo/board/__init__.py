"""The game of Go: the board, its history, the rules, and how they are written down."""
