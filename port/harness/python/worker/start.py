"""The script that a port's interpreter runs."""

import sys

if sys.version_info < (3, 10):  # noqa: UP036
    sys.exit("it is older than Python 3.10")
if not getattr(sys.flags, "safe_path", False):
    del sys.path[0]  # this folder

import importlib
import importlib.machinery
import types
from pathlib import Path

HARNESS = Path(__file__).parents[2]
PRIVATE_NAME = "_lsqport"


class Lender:
    """Finds lsqport's own package, for `RRandom`, where the environment has no such name."""

    def __init__(self, folders: list[str]) -> None:
        self.folders = folders

    def find_spec(self, name: str, *_: object) -> importlib.machinery.ModuleSpec | None:
        """It comes last among Python's finders."""
        if name not in ("port", "lazy_loader", "threadpoolctl", "landlockpy"):
            return None
        return importlib.machinery.PathFinder.find_spec(name, self.folders)


if __name__ == "__main__":
    number, *folders = sys.argv[1:]
    sys.meta_path.append(Lender([str(HARNESS.parents[1]), *folders]))
    package = types.ModuleType(PRIVATE_NAME)
    package.__path__ = [str(HARNESS)]
    sys.modules[PRIVATE_NAME] = package
    importlib.import_module(f"{PRIVATE_NAME}.python.worker.serving").main(int(number))
