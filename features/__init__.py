"""What the memories see of a position."""
