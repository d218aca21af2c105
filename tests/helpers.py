import os
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import numpy as np
import psutil

from port.harness import compare

ROOT = Path(__file__).parents[1]

y = np.array([3.1, 4.9, 7.4, 8.2, 12.3, 12.8])
a = np.array([1.0, 2, 4, 5, 7, 9])
b = np.array([30.0, 10, 50, 20, 80, 40])


def agree(from_r, from_python, **tolerance):
    result = compare(from_r, from_python, **tolerance)
    assert result.ok, str(result)


def design(*columns):
    return np.column_stack([np.ones(len(columns[0])), *columns])


def python(*arguments, cwd=None, **environment):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(
        command, capture_output=True, text=True, cwd=cwd, env=os.environ | environment, timeout=300
    )


def running(pid):
    """A dead process that nobody has waited for yet does not count."""
    try:
        return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def ends(*pids):
    deadline = time.monotonic() + 20
    while any(map(running, pids)) and time.monotonic() < deadline:
        time.sleep(0.02)
    return not any(map(running, pids))


def write_all(files, folder=Path()):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(textwrap.dedent(text).lstrip("\n"))


def tree(folder):
    """Everything in a folder, byte for byte, with each file's permissions and time."""
    found = dict.fromkeys(folder.rglob("*"))
    for path in filter(Path.is_file, found):
        found[path] = (path.read_bytes(), path.stat().st_mode, path.stat().st_mtime_ns)
    return found
