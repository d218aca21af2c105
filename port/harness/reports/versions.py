"""The versions that a report names on Python's side."""

import platform
from importlib.metadata import version


def python_versions() -> dict[str, str]:
    """Those of Python, lsqport, NumPy and pandas."""
    packages = {name: version(name) for name in ("lsqport", "numpy", "pandas")}
    return {"Python": platform.python_version()} | packages
