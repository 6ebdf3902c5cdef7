import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import pytest

from rlgo.features.sharing import Sharing
from rlgo.memory.long_term import LongTermMemory
from rlgo.search.td_search import SelfPlay
from rlgo.support.errors import RlgoError
from rlgo.training import shapes
from rlgo.training.shapes import DEFAULTS, THESIS, Trainer, train_shapes


@pytest.mark.parametrize("settings", [DEFAULTS, replace(THESIS, rectangles=((1, 1), (2, 2)))])
def test_self_play_teaches_it_to_beat_the_default_policy(settings):
    trainer = Trainer(5, settings, komi=0.5)
    before = trainer.test()
    trainer.train(3000)
    assert before < 0.3 < 0.6 < trainer.test()


def test_unshared_weights_learn_as_they_would_through_their_slots(monkeypatch):
    def through_slots(features, _table, settings, seed, _slots):
        return SelfPlay(features, slow.memory.signed, settings, seed, slow.memory.slots)

    fast, slow = (Trainer(5, replace(THESIS, sharing=Sharing.NONE)) for _ in range(2))
    fast.train(20)
    monkeypatch.setattr(shapes, "SelfPlay", through_slots)
    slow.train(20)
    assert np.abs(fast.memory.weights).max() > 0.01
    np.testing.assert_allclose(fast.memory.weights, slow.memory.weights, atol=1e-6)


def test_a_killed_run_resumes_and_ends_as_an_unbroken_one(tmp_path):
    command = [sys.executable, "-m", "rlgo", "train", "shapes", "--size", "6", "--out", tmp_path]
    with subprocess.Popen([*command, "--games", "1000000"]) as run:
        while not (tmp_path / "weights.npz").exists() and run.poll() is None:
            time.sleep(0.02)
        run.kill()
    games = LongTermMemory.load(tmp_path / "weights.npz").notes["games"] + 500
    resumed = train_shapes(6, games, tmp_path)
    assert np.array_equal(resumed.weights, Trainer(6).train(games).weights)
    assert resumed.notes["curve"][-1][0] == games
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")


def test_ctrl_c_keeps_the_finished_games(tmp_path, monkeypatch):
    class Interrupted(SelfPlay):
        def play(self, *arguments):
            super().play(*arguments)
            raise KeyboardInterrupt

    expected = Trainer(3).train(100).weights
    monkeypatch.setattr(shapes, "SelfPlay", Interrupted)
    with pytest.raises(KeyboardInterrupt):
        train_shapes(3, 100, tmp_path)
    assert np.array_equal(train_shapes(3, 100, tmp_path).weights, expected)


def test_other_settings_and_bad_numbers_are_refused(tmp_path):
    train_shapes(3, 10, tmp_path)
    for size, games, message in ((4, 10, "size 3, not 4"), (3, 0, "1 or more"), (20, 1, "2 to 19")):
        with pytest.raises(RlgoError, match=message):
            train_shapes(size, games, tmp_path)
