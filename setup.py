"""Compiles the Cython core. Everything else about the package is in pyproject.toml."""

import os
import platform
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


def extension(source: Path) -> Extension:
    return Extension(
        ".".join(source.with_suffix("").parts),
        [str(source)],
        include_dirs=["."],
        extra_compile_args=flags + checks + (["-mavx2"] if source in avx2 else []),
        extra_link_args=checks,
    )


sources = set(Path("rlgo").rglob("*.pyx", recurse_symlinks=True))
avx2 = set(Path("rlgo/memory/winograd").glob("*.pyx"))
if platform.machine().lower() not in ("x86_64", "amd64"):
    sources -= avx2
modules = [extension(source) for source in sorted(sources)]
setup(
    ext_modules=cythonize(modules, build_dir="build/c", compiler_directives=directives),
    options={"build_ext": {"parallel": os.process_cpu_count()}},
)
