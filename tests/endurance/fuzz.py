"""Fuzzes one reader with atheris: `python -m tests.endurance.fuzz gtp|cgos|sgf SECONDS`.

The corpus, and any input that fails, are kept under build/fuzz.
"""

import os
import sys
from pathlib import Path

import atheris

# Imported early to keep atheris out. Version 3.1 never frees the result of a comparison, and in
# the game and the player those are whole arrays.
import rlgo.player.player  # noqa: F401

with atheris.instrument_imports(include=["rlgo", "sgfmill"]):
    from tests.endurance import readers


def main(name, seconds):
    read, corpus = getattr(readers, f"read_{name}"), Path("build", "fuzz", name).resolve()
    corpus.mkdir(parents=True, exist_ok=True)
    for number, example in enumerate(readers.EXAMPLES[read]):
        (corpus / f"example-{number}").write_bytes(example)
    limits = [f"-max_total_time={seconds}", "-rss_limit_mb=1024", "-timeout=10", "-max_len=2000"]
    scratch = corpus.with_name(f"{name}-files")
    scratch.mkdir(exist_ok=True)
    os.chdir(scratch)
    atheris.Setup([name, str(corpus), f"-artifact_prefix={corpus}-", *limits], read)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
