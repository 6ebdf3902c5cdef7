"""Each layer imports only from those below it. Cython's cimports count too."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import rlgo

LAYERS = [
    "support",
    "board",
    "features",
    "weights",
    "memory",
    "search",
    "player",
    "gtp",
    "arena",
    "review",
    "training",
    "experiments",
    "benchmarks",
    "cli",
]
ALLOWED = {layer: set(LAYERS[: i + 1]) for i, layer in enumerate(LAYERS)}
ALLOWED["prediction"] = {"support", "prediction"}
for user in ("experiments", "benchmarks", "cli"):
    ALLOWED[user].add("prediction")

PACKAGE = Path(rlgo.__file__).parent


@pytest.mark.parametrize("layer", [path.parent.name for path in PACKAGE.glob("*/__init__.py")])
def test_a_layer_imports_only_from_below(layer):
    for path in (PACKAGE / layer).rglob("*.p[yx]*"):
        if path.suffix != ".pyc":
            imported = re.findall(r"^\s*(?:from|c?import) rlgo\.(\w+)", path.read_text(), re.M)
            assert set(imported) <= ALLOWED[layer], path


def test_playing_needs_no_pytorch():
    script = (
        "import sys, rlgo.cli.app, rlgo.search.deep; rlgo.search.deep.DeepSearch();"
        "print(sorted({'torch', 'distributed', 'matplotlib'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"
