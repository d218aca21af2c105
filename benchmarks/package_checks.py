"""A check of a whole package: its speed, and how many planted mistakes it finds."""

import os
import shutil
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

from benchmarks.measuring import HERE, lone_row, lsqport, seconds_for
from port.harness import RSession, check_package

PLANTED = HERE / "packages"
FUNCTIONS = 20
R_CODE = """f{k} <- function(x, limit = {k}, na.rm = FALSE) {{
  if (na.rm) x <- x[!is.na(x)]
  sum(pmin(x, limit))
}}
"""
CODE = """def f{k}(x, limit={k}, na_rm=False):
    if na_rm:
        x = x[~np.isnan(x)]
    return np.minimum(x, limit).sum()
"""


def speed(_: RSession) -> Iterator[str]:
    """The command on a package of cheap functions, with an empty cache and after an edit."""
    with tempfile.TemporaryDirectory() as cache, tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _write_cheap_package(folder)
        variables = os.environ | {"XDG_CACHE_HOME": cache}
        command = lsqport("compare", "cheap", "cheap.py", cwd=folder, env=variables)
        first = seconds_for(command.answer)
        with (folder / "cheap.py").open("a") as port:
            port.write("# an edit\n")
        second = command.seconds()
        with mock.patch.dict(os.environ, variables):
            result = check_package(folder / "cheap", folder / "cheap.py")
    calls = sum(len(each.compared) + each.outside for each in result.functions.values())
    yield lone_row(f"a package of {FUNCTIONS} cheap functions, on {calls:,} calls", first, 15)
    yield lone_row("2,000 of those calls, start-up included", 2000 * first / calls, 1)
    yield lone_row("the same package again, after an edit of the port", second, 3)


def _write_cheap_package(folder: Path) -> None:
    numbers = range(1, FUNCTIONS + 1)
    examples = "\n".join(f"f{k}(c(1.5, 4, 22, 9))" for k in numbers)
    description = (PLANTED / "scorekit/DESCRIPTION").read_text().replace("scorekit", "cheap")
    files = {
        "cheap/DESCRIPTION": description,
        "cheap/NAMESPACE": 'exportPattern("^f")\n',
        "cheap/R/cheap.R": "".join(R_CODE.format(k=k) for k in numbers),
        "cheap/man/cheap.Rd": f"\\name{{cheap}}\\title{{Cheap}}\\examples{{\n{examples}\n}}\n",
        "cheap.py": "import numpy as np\n" + "".join(CODE.format(k=k) for k in numbers),
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def planted(_: RSession) -> Iterator[str]:
    """Each mistake is checked alone, at the function in which it shows."""
    yield "| package | functions | false alarms | mistakes | found |\n|---|--:|--:|--:|--:|"
    packages = tomllib.loads((PLANTED / "mistakes.toml").read_text())
    with tempfile.TemporaryDirectory() as cache, tempfile.TemporaryDirectory() as folder:
        for name, table in packages.items():
            original = shutil.copytree(PLANTED / name, Path(folder, name))
            port = Path(folder, f"{name}.py")
            code = (PLANTED / port.name).read_text()
            with mock.patch.dict(os.environ, XDG_CACHE_HOME=cache):
                port.write_text(code)
                right = check_package(original, port, locate=False).functions
                found = 0
                for function, text, slip in table["mistakes"]:
                    port.write_text(code.replace(text, slip))
                    wrong = check_package(original, port, only=function, locate=False)
                    found += int(wrong.status == "differ" and right[function].status == "agree")
            alarms = sum(each.status != "agree" for each in right.values())
            yield f"| {name} | {len(right)} | {alarms} | {len(table['mistakes'])} | {found} |"
