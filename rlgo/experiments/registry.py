"""Finds the experiments: each public module of studies/ is one, and defines EXPERIMENT."""

import ast
import importlib
from pathlib import Path
from typing import TYPE_CHECKING

from rlgo.support.errors import RlgoError

if TYPE_CHECKING:
    from rlgo.experiments.design import Experiment


def summaries() -> dict[str, str]:
    """Each experiment's name, with the first line of its module's docstring. None is imported."""
    found = {}
    for path in sorted(Path(__file__).with_name("studies").glob("[a-z]*.py")):
        docstring = ast.get_docstring(ast.parse(path.read_bytes())) or ""
        found[path.stem.replace("_", "-")] = docstring.partition("\n")[0]
    return found


def load(name: str) -> Experiment:
    if name not in (names := summaries()):
        raise RlgoError(f"unknown experiment {name[:40]!a}: choose from {', '.join(names)}")
    module = importlib.import_module(f"rlgo.experiments.studies.{name.replace('-', '_')}")
    experiment: Experiment = module.EXPERIMENT
    return experiment
