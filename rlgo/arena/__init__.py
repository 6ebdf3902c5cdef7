"""Matches between engines: the referee, the results and the ratings."""
