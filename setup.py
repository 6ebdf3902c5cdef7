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
# For `make sanitize`. Cython checks NumPy's arrays, and the compiler those inside structs.
checked = os.environ.get("RLGO_CHECKED") == "1"
checks = ["-fsanitize=address,bounds", "-fno-sanitize-recover", "-O1", "-g1"] if checked else []

directives = {
    "language_level": 3,
    "boundscheck": checked,
    "wraparound": False,
    "initializedcheck": checked,
    "cdivision": True,
    "auto_pickle": False,
    "autotestdict": False,
}
core = Extension(
    "*",
    ["rlgo/**/*.pyx"],
    include_dirs=["."],
    extra_compile_args=flags + checks,
    extra_link_args=checks,
)
setup(
    ext_modules=cythonize([core], build_dir="build/c", compiler_directives=directives),
    options={"build_ext": {"parallel": os.process_cpu_count()}},
)
