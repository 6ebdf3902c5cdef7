"""The thesis's experiments, with their tables and figures."""
