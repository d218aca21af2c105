"""The code in a script, an R Markdown or Quarto file, or a notebook, each line in its own place."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from port.errors import InputError
from port.harness.departures.departure import Line

MARKDOWN = {".rmd", ".qmd"}
R_SCRIPTS = {".r", *MARKDOWN}
PYTHON_SCRIPTS = {".py", ".ipynb", *MARKDOWN}
CHUNK = re.compile(r"([\t >]*)(`{3,})\s*\{(\w+)(.*)\}\s*$")
OPTION = r"(?:^|[ ,|])\s*{}\s*[=:]\s*(?:!expr\s*)?([^,\n]+)"
NEVER = {"FALSE", "F", "false"}
ALWAYS = {"TRUE", "T", "true"}
OTHER_LANGUAGE = re.compile(r"%%(?!time\b|capture\b)")
IPYTHON = {
    r"^(\s*)%time\s+": r"\1",
    r"^(\s*)%run\s+(?:-i\s+)?(\S+\.py)\s*$": r"\1exec(open('\2', encoding='utf-8').read())",
    r"^(\s*)(%%?[a-z].*|!\w.*|\?+[\w.]+|[\w.]+\?+\s*)$": r"\1pass",
}
"""What a notebook's lines that are not Python come to."""


class Document(NamedTuple):
    """A file's code. What is not code has become blank lines, so line numbers are the file's."""

    path: Path
    code: str
    cells: dict[int, tuple[int, int]]
    """For a notebook: the cell of each line, and its line within that cell."""

    def place(self, number: int | None) -> str:
        """A line, as a report gives it."""
        return Line(str(self.path), number or 1, "", cell=self.cells.get(number or 1)).place

    def line(self, number: int) -> str:
        """The text of one line."""
        return "".join(self.code.split("\n")[number - 1 : number]).strip()


def read(path: Path, language: str) -> Document:
    """Read the code of "r" or of "python" from a file."""
    if not path.is_file():
        raise InputError(f"There is no file at {path}. Check the path.")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8. Save it as UTF-8.") from None
    if path.suffix.lower() == ".ipynb":
        return _notebook(path, text)
    if path.suffix.lower() in MARKDOWN:
        return Document(path, _chunks(text, language), {})
    return Document(path, text, {})


def _chunks(text: str, language: str) -> str:
    lines = text.split("\n")
    code = [""] * len(lines)
    default = "TRUE"
    number = 0
    while number < len(lines):
        opening = CHUNK.match(lines[number])
        start = number
        number += 1
        if opening is None:
            continue
        margin, fence, engine, header = opening.groups()
        while number < len(lines) and lines[number].strip("\t >") != fence:
            number += 1
        body = [line.removeprefix(margin) for line in lines[start + 1 : number]]
        options = "\n".join([header, *(line for line in body if line.startswith("#|"))])
        condition = _option("eval", options) or default
        if setting := re.search(r"opts_chunk\$set\(([^()]*)", "\n".join(body)):
            default = _option("eval", setting[1]) or default
        if engine.lower() == language and condition not in NEVER:
            code[start + 1 : number] = body
            if language == "r" and number < len(lines):
                code[start], code[number] = _around(condition, _option("error", options))
    if language == "r" and re.search(r"^params:", text, re.MULTILINE) and lines[0] == "---":
        code[0] = "params <- lapply(knitr::knit_params(readLines(.lsqport.file)), `[[`, 'value')"
    return "\n".join(code)


def _option(name: str, options: str) -> str | None:
    found = re.search(OPTION.format(name), options, re.MULTILINE)
    return found[1].strip() if found else None


def _around(condition: str, error: str | None) -> tuple[str, str]:
    """The R code that takes the place of a chunk's two fences."""
    if condition not in ALWAYS:
        return f"if ({condition}) {{", "}"
    return ("try({", "})") if error in ALWAYS else ("", "")


def _notebook(path: Path, text: str) -> Document:
    """Jupyter saves each line of a cell on a line of the file, which is then its number."""
    try:
        cells = [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(text)["cells"]]
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path} is not a Jupyter notebook. Save it again from Jupyter.") from None
    starts = [
        number for number, line in enumerate(text.split("\n"), 1) if re.match(r'\s*"source":', line)
    ]
    code: list[str] = []
    places = {}
    for cell, (kind, source) in enumerate(cells, start=1):
        if kind != "code" or OTHER_LANGUAGE.match(source):
            continue
        if len(starts) == len(cells):
            code += [""] * (starts[cell - 1] - len(code))
        for number, line in enumerate(source.split("\n"), start=1):
            for pattern, meaning in IPYTHON.items():
                line = re.sub(pattern, meaning, line)
            code.append(line)
            places[len(code)] = (cell, number)
    return Document(path, "\n".join(code) + "\n", places)
