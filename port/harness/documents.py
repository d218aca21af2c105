"""The code in a script, a Quarto file or a notebook, each line in its own place.

knitr reads R's documents by itself, and IPython runs the cells that this finds.
"""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple, Self

from port.errors import InputError
from port.harness.departures.departure import Line

MARKDOWN = {".rmd", ".qmd"}
R_SCRIPTS = {".r", *MARKDOWN}
PYTHON_SCRIPTS = {".py", ".ipynb", *MARKDOWN}
FENCE = re.compile(r"([\t >]*)(`{3,})\s*(.*?)\s*$")
FRONT_MATTER = re.compile(r"\s*---\n(.*?)\n---", re.DOTALL)
MAGIC = re.compile(r"^(\s*)[%!].*", re.MULTILINE)


class Document(NamedTuple):
    """A file's code, on the file's own lines."""

    path: Path
    code: str
    """R's documents are whole here. In Python's, what is not code has become blank lines."""
    cells: list[tuple[int, str, bool]] | None = None
    """For IPython: each cell's first line, its code, and whether the run goes on if it fails."""
    places: dict[int, tuple[int, int]] | None = None
    """For a notebook: the cell of each line, and its line within that cell."""

    def at(self, number: int, value: str = "") -> Line:
        """One of its lines."""
        code = "".join(self.code.split("\n")[number - 1 : number]).strip()
        return Line(str(self.path), number, code, value, (self.places or {}).get(number))

    def place(self, number: int | None) -> str:
        """A line, as a report gives it."""
        return self.at(number or 1).place

    def plain(self, last_line: int | None) -> str:
        """Its code up to a line, without what only IPython understands."""
        code = "\n".join(self.code.split("\n")[:last_line]) + "\n"
        return code if self.cells is None else MAGIC.sub(r"\1pass", code)

    def only(self, numbers: Iterable[int]) -> Self:
        """With every other line blank."""
        kept = set(numbers)
        lines = [
            text if number in kept else "" for number, text in enumerate(self.code.split("\n"), 1)
        ]
        return self._replace(code="\n".join(lines))


def read(path: Path, language: str) -> Document:
    """Read the code of "r" or of "python" from a file."""
    suffix = path.suffix.lower()
    if suffix not in (R_SCRIPTS if language == "r" else PYTHON_SCRIPTS):
        raise InputError(
            f"{path.name} is not the kind of script that goes there. Give R's first (.R, .Rmd or "
            ".qmd) and then Python's (.py, .ipynb or .qmd)."
        )
    if not path.is_file():
        raise InputError(f"There is no file at {path}. Check the path.")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8. Save it as UTF-8.") from None
    if suffix == ".ipynb":
        return _notebook(path, text)
    if suffix in MARKDOWN and language == "python":
        return _quarto(path, text)
    return Document(path, text)


def execute_options(path: Path, text: str) -> dict[str, Any]:
    """Quarto's `eval` and `error` for a whole document."""
    front = FRONT_MATTER.match(text)
    options = _yaml(front[1] if front else "", path)
    if isinstance(options.get("execute"), dict):
        options = options["execute"]
    return {
        name: options[name] for name in ("eval", "error") if isinstance(options.get(name), bool)
    }


def _yaml(text: str, path: Path) -> dict[str, Any]:
    import yaml  # most scripts are no documents

    try:
        found = yaml.safe_load(re.sub(r"!(r|expr) ", "", text))
    except yaml.YAMLError as problem:
        why = " ".join(str(problem).split())
        raise InputError(
            f"{path.name} has options that are not valid YAML: {why}. Mend them."
        ) from None
    return found if isinstance(found, dict) else {}


def _quarto(path: Path, text: str) -> Document:
    defaults = execute_options(path, text)
    cells = []
    lines = iter(enumerate(text.split("\n"), start=1))
    for number, line in lines:
        opening = FENCE.match(line)
        if opening is None:
            continue
        margin, fence, header = opening.groups()
        body = []
        for _, inner in lines:
            if inner.strip("\t >").startswith(fence) and not inner.strip("\t >`"):
                break
            body.append(inner.removeprefix(margin))
        if re.match(r"\{python\b", header):
            in_header = re.findall(r"\b(eval|error)\s*=\s*([TtFf])", header)
            options = defaults | {name: letter in "Tt" for name, letter in in_header}
            options |= _yaml("\n".join(each[2:] for each in body if each.startswith("#|")), path)
            if options.get("eval", True):
                cells.append((number + 1, "\n".join(body), bool(options.get("error"))))
    return Document(path, _laid_out(cells), cells)


def _notebook(path: Path, text: str) -> Document:
    """Jupyter saves each line of a cell on a line of the file, which is then its number."""
    try:
        found = [
            (cell["cell_type"], "".join(cell["source"]), cell.get("metadata", {}).get("tags", []))
            for cell in json.loads(text)["cells"]
        ]
    except ValueError, KeyError, TypeError, AttributeError:
        raise InputError(f"{path} is not a Jupyter notebook. Save it again from Jupyter.") from None
    starts = [
        number for number, line in enumerate(text.split("\n"), 1) if re.match(r'\s*"source":', line)
    ]
    cells = []
    places = {}
    first = 1
    for cell, (kind, source, tags) in enumerate(found, start=1):
        if kind != "code":
            continue
        if len(starts) == len(found):
            first = max(first, starts[cell - 1] + 1)
        cells.append((first, source, "raises-exception" in tags))
        for number in range(source.count("\n") + 1):
            places[first + number] = (cell, number + 1)
        first += source.count("\n") + 1
    return Document(path, _laid_out(cells), cells, places)


def _laid_out(cells: list[tuple[int, str, bool]]) -> str:
    lines: list[str] = []
    for first, code, _ in cells:
        lines += [""] * (first - 1 - len(lines)) + code.split("\n")
    return "\n".join(lines) + "\n"
