"""Simulated self-play from the current position."""
