"""A client for CGOS, the Computer Go Server."""
