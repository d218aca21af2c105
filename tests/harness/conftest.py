import runpy
import textwrap
from pathlib import Path

import pytest

from port.harness import check


@pytest.fixture
def pair(tmp_path, monkeypatch):
    """Write a pair of files, whose first lines are line 1, and check them."""
    monkeypatch.chdir(tmp_path)

    def run(r_code, python_code, *arguments, **options):
        Path("f.R").write_text(textwrap.dedent(r_code).lstrip())
        file = tmp_path / "f.py"
        file.write_text(textwrap.dedent(python_code).lstrip())
        return check("f.R:f", runpy.run_path(str(file))["f"], *arguments, **options)

    return run
