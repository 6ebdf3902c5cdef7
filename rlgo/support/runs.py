"""The output folder of a job that the same command resumes."""

import fcntl
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rlgo.support.errors import RlgoError
from rlgo.support.files import check_format, make_folder, write_atomically

_VERSION = 1


@contextmanager
def claim_folder(folder: Path, kind: str, settings: Mapping[str, Any]) -> Iterator[None]:
    """Hold `folder` for one run of `kind`, such as "a match".

    `settings` are those, as JSON values, that a resumed run must share with the first. Another
    running job, or an earlier one with other settings, is refused. A run that fails before it
    has written anything leaves nothing, so that a mistyped setting can be corrected.
    """
    is_new = not folder.exists()
    make_folder(folder)
    with (folder / ".lock").open("w") as lock:
        try:
            # The system drops the lock when the process dies, so kill -9 leaves none behind.
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise RlgoError(f"another run is using {folder}") from None
        _match_settings(folder / "run.json", kind, json.loads(json.dumps(settings)))
        try:
            yield
        except BaseException:
            paths = set(folder.iterdir())
            if paths == {folder / ".lock", folder / "run.json"}:
                for path in paths:
                    path.unlink()
                if is_new:
                    folder.rmdir()
            raise


def _match_settings(path: Path, kind: str, settings: dict[str, Any]) -> None:
    if not path.exists():
        header = {"kind": kind, "version": _VERSION, "settings": settings}
        write_atomically(path, json.dumps(header, indent=2) + "\n")
        return
    try:
        header = json.loads(path.read_bytes())
        earlier = dict(header["settings"])
    except (ValueError, KeyError, TypeError) as error:
        raise RlgoError(f"{path} is damaged") from error
    check_format(path, header, kind, _VERSION)
    for name, value in settings.items():
        if earlier.get(name) != value:
            raise RlgoError(
                f"{path.parent} was started with {name} {earlier.get(name)!r}, not {value!r}: "
                "repeat that setting or choose another folder"
            )
