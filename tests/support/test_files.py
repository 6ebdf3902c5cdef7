import os
from pathlib import Path

import numpy as np
import pytest

from rlgo.support.errors import RlgoError
from rlgo.support.files import append_durably, load_arrays, save_arrays, write_atomically
from rlgo.support.runs import claim_folder


def full_disk(_):
    raise OSError(28, "No space left on device")


def test_a_failed_append_names_its_file(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(RlgoError, match=r"journal: No space left"):
        append_durably(tmp_path / "journal", "line\n")


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    write_atomically(tmp_path / "a", "old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(RlgoError, match="No space left"):
        write_atomically(tmp_path / "a", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("name", "cause"), [(".", "not a file"), ("x" * 300, "too long"), ("no/such", "No such file")]
)
def test_a_path_that_cannot_be_written_gets_one_line(tmp_path, monkeypatch, name, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(RlgoError, match=cause):
        write_atomically(Path(name), "text")


def test_arrays_come_back_with_their_facts(tmp_path):
    save_arrays(tmp_path / "a.npz", "counts", 1, {"x": np.arange(3)}, {"games": 5})
    arrays, facts = load_arrays(tmp_path / "a.npz", "counts", 2)
    assert (arrays["x"].tolist(), facts) == ([0, 1, 2], {"games": 5})
    with pytest.raises(RlgoError, match="holds counts, not weights"):
        load_arrays(tmp_path / "a.npz", "weights", 1)
    with pytest.raises(RlgoError, match="needs a newer rlgo"):
        load_arrays(tmp_path / "a.npz", "counts", 0)


def test_a_truncated_archive_is_refused_wherever_it_is_cut(tmp_path):
    path = tmp_path / "a.npz"
    save_arrays(path, "counts", 1, {"x": np.arange(300)}, {})
    whole = path.read_bytes()
    for length in range(0, len(whole), 37):
        path.write_bytes(whole[:length])
        with pytest.raises(RlgoError, match="damaged"):
            load_arrays(path, "counts", 1)


def test_a_pickle_is_never_loaded(tmp_path):
    np.savez(tmp_path / "a.npz", header=np.array({"kind": "counts", "version": 1, "facts": {}}))
    with pytest.raises(RlgoError, match="damaged"):
        load_arrays(tmp_path / "a.npz", "counts", 1)


def test_a_folder_serves_one_run_with_one_set_of_settings(tmp_path):
    def claim(size):
        with claim_folder(tmp_path, "a match", {"size": size}):
            pass

    with claim_folder(tmp_path, "a match", {"size": 9}), pytest.raises(RlgoError, match="another"):
        claim(9)
    claim(9)
    with pytest.raises(RlgoError, match="started with size 9, not 13"):
        claim(13)


@pytest.mark.parametrize("written", [[], ["results.csv"]])
def test_a_failed_run_leaves_its_folder_only_if_it_wrote_there(tmp_path, written):
    folder = tmp_path / "run"

    def fail():
        with claim_folder(folder, "a match", {"size": 9}):
            for name in written:
                (folder / name).touch()
            raise RlgoError("no engine")

    with pytest.raises(RlgoError, match="no engine"):
        fail()
    assert folder.exists() == (folder / "run.json").exists() == bool(written)
