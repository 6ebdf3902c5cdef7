import subprocess
import sys

import pytest

RLGO_GTP = [sys.executable, "-m", "rlgo", "gtp"]


@pytest.mark.parametrize("player", ["deep", "shapes"])
def test_standard_output_is_protocol_and_the_end_of_input_stops_analysis(player):
    options = f"--player {player} --simulations 10 --threads 2 --rules aga --seed 5 --ponder"
    commands = b"boardsize 5\ngenmove b\ngomill-describe_engine\nlz-analyze\n"
    done = subprocess.run([*RLGO_GTP, *options.split()], input=commands, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    cleared, move, description, analysis, rest = done.stdout.decode().split("\n\n")
    assert (cleared, len(move), analysis, rest) == ("= ", 4, "=", "")
    assert description.endswith(options.replace(" --sim", " --memory both --sim"))


def test_quit_ends_it_while_input_is_still_open():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*RLGO_GTP, "--player", "shapes"], **pipes) as engine:
        engine.stdin.write(b"quit\n")
        engine.stdin.flush()
        assert engine.wait() == 0
        assert (engine.stdout.read(), engine.stderr.read()) == (b"= \n\n", b"")


@pytest.mark.parametrize("options", ["--memory short", "--rules ing", "--weights missing.onnx"])
def test_a_bad_option_gets_one_line(options):
    done = subprocess.run([*RLGO_GTP, *options.split()], input=b"name\n", capture_output=True)
    assert (done.returncode, done.stdout, done.stderr.count(b"\n")) == (1, b"", 1)
