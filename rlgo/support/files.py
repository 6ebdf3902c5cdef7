"""Files that are whole or absent, and archives of arrays that carry their format's version."""

import csv
import io
import json
import os
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlgo.support.errors import RlgoError

type Arrays = Mapping[str, NDArray[Any]]


def make_folder(folder: Path) -> None:
    """Find out now, and not after hours of work, whether results can go there."""
    with _naming(folder):
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()


def write_atomically(path: Path, content: bytes | str) -> None:
    """Replace `path` in one step, so that a crash leaves either the old file or the new."""
    partial = path.parent / f".{path.name}.partial"
    try:
        with _naming(path):
            if path.exists() and not path.is_file():  # such as a device, which must stay
                raise RlgoError(f"cannot write to {path}: it is not a file")
            _write_durably(partial, "wb", content)
            partial.replace(path)
    finally:
        with suppress(OSError):
            partial.unlink()


def append_durably(path: Path, lines: str) -> None:
    """A crash may cut the last line short, so a reader must drop one that lacks its end."""
    with _naming(path):
        _write_durably(path, "ab", lines)


def _write_durably(path: Path, mode: str, content: bytes | str) -> None:
    with path.open(mode) as file:
        file.write(content.encode() if isinstance(content, str) else content)
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise RlgoError(f"cannot write to {path}: {error.strerror}") from error


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def check_format(path: Path, header: object, kind: str, version: int) -> None:
    """Refuse a file whose header is not that of a `kind` file which this release can read."""
    if not isinstance(header, dict) or not isinstance(header.get("version"), int):
        raise RlgoError(f"{path} is not a file of {kind}")
    if header.get("kind") != kind:
        raise RlgoError(f"{path} holds {header.get('kind')}, not {kind}")
    if header["version"] > version:
        raise RlgoError(f"{path} has format version {header['version']} and needs a newer rlgo")


def save_arrays(
    path: Path,
    kind: str,
    version: int,
    arrays: Arrays,
    facts: Mapping[str, Any],
    *,
    compress: bool = True,
) -> None:
    """Write an .npz archive of `arrays`, with `facts` in a JSON header."""
    header = json.dumps({"kind": kind, "version": version, "facts": facts})
    archive = io.BytesIO()
    save = np.savez_compressed if compress else np.savez
    save(archive, allow_pickle=False, header=np.array(header), **arrays)
    write_atomically(path, archive.getvalue())


def load_arrays(path: Path, kind: str, version: int) -> tuple[Arrays, dict[str, Any]]:
    """Read the arrays and facts that `save_arrays` wrote. Nothing is ever unpickled."""
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as archive:
            arrays = dict(archive)
        header = json.loads(str(arrays.pop("header")))
    except OSError as error:
        raise RlgoError(f"cannot read {path}: {error.strerror}") from error
    except (zipfile.BadZipFile, zlib.error, ValueError, KeyError, EOFError, RuntimeError) as error:
        raise RlgoError(f"{path} is damaged, or is not a file of {kind}") from error
    check_format(path, header, kind, version)
    return arrays, header["facts"]
