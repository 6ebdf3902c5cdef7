"""Each study's quick form, held to the main values of its full form, at wider tolerances."""

import csv
import math

import pytest

from rlgo.experiments.runner import run_experiment


@pytest.fixture
def measure(tmp_path, workers):
    def measure(name):
        comparisons = run_experiment(name, tmp_path, workers, quick=True)
        assert (tmp_path / "figure.png").read_bytes().startswith(b"\x89PNG")
        return {each.quantity: each.measured.value for each in comparisons}

    return measure


def test_half_moon_tracking(measure, tmp_path):
    values = measure("half-moon-tracking")
    assert values["converged loss"] == pytest.approx(math.log(2))
    assert values["converging learner's loss"] == pytest.approx(math.log(2), abs=0.005)
    for look, loss, limit in ((0.8, 0.111, 0.052), (0.5, 0.248, 0.156), (0.2, 0.463, 0.334)):
        assert values[f"p={look} best loss"] == pytest.approx(loss, abs=0.01)
        assert values[f"p={look} Bayes limit"] == pytest.approx(limit, abs=0.01)
    assert values["p=0.5 best α"] == 4

    header, *rows = csv.reader((tmp_path / "results.csv").read_text().splitlines())
    table = {(float(p), float(a)): (float(loss), float(error)) for p, a, loss, error in rows}
    assert (header, len(rows), len(table)) == (["look", "alpha", "loss", "stderr"], 45, 45)
    assert table[0.5, 4][0] == pytest.approx(values["p=0.5 best loss"])
    assert 0 < table[0.5, 4][1] < 0.01


def test_half_moon_transience(measure):
    values = measure("half-moon-transience")
    assert values["looks only, p=0.2 best ψ"] == 0.8
    assert values["looks only, p=0.2 its loss"] == pytest.approx(0.392, abs=0.01)
    assert values["every step, p=0.2 helpful ψ from"] == 0.7
    assert values["learned decay, p=0.5 loss"] == pytest.approx(0.207, abs=0.01)


def test_idbd(measure):
    values = measure("idbd")
    assert values["4.1 final α"] == pytest.approx(4.52, abs=0.25)
    assert values["4.1 thousand looks to settle, α₀=0.1"] == pytest.approx(610, rel=0.15)
    assert values["4.3 μ=2^-16, final α"] == pytest.approx(2.75, abs=0.15)
    assert values["4.4 fixed ÷ IDBD loss, α=32"] == pytest.approx(2.86, rel=0.15)


def test_coherence(measure):
    values = measure("coherence")
    assert values["4.5 gain, α=0.125"] == pytest.approx(0.076, abs=0.015)
    assert values["4.6 gain, α=0.125"] == pytest.approx(0, abs=0.01)
    assert values["4.6 IDBD loss, α=8"] == pytest.approx(0.86, abs=0.04)


def test_compass(measure):
    values = measure("compass")
    assert min(values["heading %"], values["heading %, moved to 64×64"]) >= 99
    assert values["Leap RMSE"] < 0.02
    assert values["Forward RMSE"] == pytest.approx(0.139, abs=0.04)
    assert values["worst Leap error in 1,000 turns"] < 0.05


def test_bit_to_bit(measure, tmp_path):
    values = measure("bit-to-bit")
    assert values["Room RMSE, chain"] < 0.02
    assert values["Room RMSE, one-step"] > 0.15
    claims = [value for name, value in values.items() if name.startswith("Room: ")]
    assert claims == pytest.approx([0] * 4, abs=0.02)
    assert (tmp_path / "subjective.png").exists()


def test_objects(tmp_path, workers):
    comparisons = run_experiment("objects", tmp_path, workers, quick=True)
    assert [each.holds for each in comparisons] == [True] * 17
