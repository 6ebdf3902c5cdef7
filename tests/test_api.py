import re
import subprocess
import sys
from pathlib import Path

import pytest

import rlgo


def test_the_examples_in_the_manual_run(tmp_path, monkeypatch, capsys):
    page = (Path(__file__).parents[1] / "docs" / "python.md").read_text()
    monkeypatch.chdir(tmp_path)
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), {})
    assert "SZ[5]" in capsys.readouterr().out


def test_every_public_name_exists_and_no_other():
    assert all(getattr(rlgo, name) for name in rlgo.__all__)
    assert callable(rlgo.train_deep)
    with pytest.raises(AttributeError):
        _ = rlgo.nothing


def test_importing_the_package_loads_no_library():
    check = "import rlgo, sys; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


@pytest.mark.parametrize(
    ("missing", "extra", "command"),
    [
        ("torch", "train", "train deep --hours 1 --out run"),
        ("onnx", "train", "train deep --hours 1 --out run"),
        ("distributed", "cluster", "experiment dilemmas --quick --cluster tcp://127.0.0.1:8786"),
    ],
)
def test_a_command_without_its_extra_says_what_to_install(missing, extra, command, tmp_path):
    ran = run_without(missing, "from rlgo.cli.app import main; main()", command, tmp_path)
    advice = f"rlgo: {missing} is missing: run pip install '.[{extra}]' in rlgo's folder\n"
    assert (ran.returncode, ran.stderr) == (1, advice)


def test_a_call_without_its_extra_says_what_to_install(tmp_path):
    ran = run_without("torch", "import rlgo; rlgo.train_deep", "", tmp_path)
    assert "RlgoError: torch is missing: run pip install '.[train]'" in ran.stderr


def run_without(module, code, arguments, folder):
    code = f"import sys; sys.modules[{module!r}] = None; {code}"
    command = [sys.executable, "-c", code, *arguments.split()]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)
