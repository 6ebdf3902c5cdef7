"""The record of finished jobs, one line of JSON each, from which an experiment resumes."""

import json
import os
from pathlib import Path

from rlgo.experiments.design import Record
from rlgo.support.errors import RlgoError
from rlgo.support.files import append_durably


class Journal:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.records: dict[str, Record] = {}
        if not path.exists():
            return
        content = path.read_bytes()
        # A last line without its end was cut short by a crash. That job runs again.
        whole = content[: content.rfind(b"\n") + 1]
        for number, line in enumerate(whole.splitlines(), 1):
            try:
                self._take(line)
            except ValueError, KeyError, TypeError:
                raise RlgoError(
                    f"{path} is damaged at line {number}: delete that line to run its job again"
                ) from None
        os.truncate(path, len(whole))

    def add(self, key: str, record: Record) -> None:
        entry = {"job": key, "record": record}
        line = json.dumps(entry, default=lambda array: array.tolist())
        append_durably(self._path, line + "\n")
        self._take(line)  # read back, so that a resumed run reports exactly what this one does

    def _take(self, line: bytes | str) -> None:
        if line.strip():
            entry = json.loads(line)
            self.records[entry["job"]] = dict(entry["record"])
