"""The shipped weights. README.md beside them has the command that made each."""

from pathlib import Path

FOLDER = Path(__file__).parent
