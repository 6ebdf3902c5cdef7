"""Compiles the Cython core. Everything else about the package is in pyproject.toml."""

import os
import shutil
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

# A zip download turns the four links into text files, so the folders are copied in instead.
for name in ("features", "gtp", "training", "weights"):
    link = Path("rlgo", name)
    if link.is_file():
        link.unlink()
        shutil.copytree(name, link)

# Without contraction into fused multiply-adds, a seed gives the same game on every processor.
flags = ["-O3", "-g0", "-ffp-contract=off", "-fno-math-errno"]
if os.environ.get("RLGO_NATIVE") == "1":
    flags.append("-march=native")

directives = {
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "initializedcheck": False,
    "cdivision": True,
    "auto_pickle": False,
    "autotestdict": False,
}
core = Extension("*", ["rlgo/**/*.pyx"], include_dirs=["."], extra_compile_args=flags)
setup(
    ext_modules=cythonize([core], build_dir="build/c", compiler_directives=directives),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
