"""Reviewing a game record: its course, its mistakes, and what each memory believes."""
