import re
import sys

import pytest
from typer.testing import CliRunner

from rlgo.benchmarks.measure import rates
from rlgo.cli.app import app
from rlgo.support.errors import RlgoError

# Stands in for Pachi: it spends CPU in proportion to its playouts, and reports as Pachi does.
PACHI = f"""#!{sys.executable} -S
import sys, time
playouts = int(sys.argv[sys.argv.index("-t") + 1].lstrip("="))
while time.process_time() < playouts / 25000:
    pass
print(f"*** WINNER is D5 with score 50.7% (18/{{playouts}} games)", file=sys.stderr)
"""


def bench(*words):
    return CliRunner().invoke(app, ["bench", *map(str, words)], catch_exceptions=False).stdout


def test_it_reports_rates_as_ratios_to_pachi(tmp_path):
    (pachi := tmp_path / "pachi").write_text(PACHI)
    pachi.chmod(0o755)
    output = bench("shapes", "--seconds", 0.01, "--pachi", pachi).replace(",", "")
    yardstick = float(re.search(r"(\d+) playouts/s", output)[1])
    speed, ratio = map(float, re.search(r"([\d.]+) games/s +([\d.]+)× Pachi", output).groups())
    assert ratio == pytest.approx(speed / yardstick, abs=0.01)
    assert all(name in output for name in ("two threads", "first GTP reply", "memory in play"))


@pytest.mark.parametrize(
    ("group", "yardstick"), [("deep", "of the network alone"), ("prediction", "Python")]
)
def test_each_other_group_reports_against_its_yardstick(group, yardstick):
    assert re.search(rf"[1-9]\d*[%×].*{yardstick}", bench(group, "--seconds", 0.01))


@pytest.mark.parametrize("words", ["--seconds nan", "--pachi missing", "deep --pachi missing"])
def test_bad_options_are_refused(words):
    with pytest.raises(RlgoError):
        bench(*words.split())


def test_a_ratio_holds_on_a_machine_that_slows_down():
    now = 0

    def work(items):
        nonlocal now
        now += 1 if now < 100 else 2
        return items

    slow, fast = rates([lambda: work(1), lambda: work(3)], 100, lambda: now)
    assert fast / slow == pytest.approx(3, rel=0.05)
