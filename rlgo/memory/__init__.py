"""The long-term and short-term memories, and their files."""
