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
