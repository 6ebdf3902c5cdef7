"""A Go engine with a long-term memory that converges and a short-term memory that tracks."""

__version__ = "0.1.0"
