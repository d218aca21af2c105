"""Name the line of a plot or a file that differs, and give places in the user's own files."""

import ast
from dataclasses import replace

from port.harness.departures.departure import Departure, Line, Listing
from port.harness.documents import Document
from port.harness.running.workspace import Scratch
from port.harness.scripts.leavings import Leavings
from port.harness.scripts.verdict import Item, ScriptComparison


def departure(
    item: Item, result: ScriptComparison, r: Leavings, python: Leavings
) -> Departure | str:
    """A plot knows its lines, and a file's name shows where it is written, so none is watched."""
    subject = f"the table written to {item.name}"
    r_number = _last_mention(item.name, r.document)
    number = _last_mention(item.name, python.document)
    may_be_inherited = True
    if item.plots is not None:
        first = item.plots.differences[0]
        subject = f"{first.part} of {item.name}"
        r_number = first.r.line or item.plots.r.line
        number = first.python.line or item.plots.python.line
        may_be_inherited = first.is_in_the_data
    if number is None:
        return ""

    agreed = {each.python_name for each in result.items if each.status == "agree"}
    read = _names_read(python.document, number) & python.variables.keys()
    unconfirmed = sorted(read - agreed) if may_be_inherited else []
    heading = f"They part at {subject}."
    notes = []
    if unconfirmed:
        heading = f"The place is uncertain. The first difference that shows is at {subject}."
        notes.append(f"It depends on variables that R does not have: {', '.join(unconfirmed)}.")
    documents = (r.document, python.document)
    found = Departure(
        item.python_name,
        _line(r.document, r_number) if r_number else None,
        _line(python.document, number),
        heading,
        notes,
        is_certain=not unconfirmed,
        last_agreed=None,
        in_pass=None,
        listings=[Listing(str(each.path), each.code, set()) for each in documents],
    )
    return _with_cell(found, python.document)


def in_users_terms(found: Departure | str, scratch: Scratch, document: Document) -> Departure | str:
    """The departure, with no path that leads into the scratch copy."""
    if isinstance(found, str):
        return scratch.in_the_project(found)

    def restored(line: Line) -> Line:
        file, code = map(scratch.in_the_project, (line.file, line.code))
        return replace(line, file=file, code=code)

    listings = []
    for each in found.listings:
        file, text = map(scratch.in_the_project, (each.file, each.text))
        own_text = document.code if file == str(document.path) else text
        listings.append(Listing(file, own_text, each.agreed))
    found = replace(
        found,
        python=restored(found.python),
        last_agreed=found.last_agreed and restored(found.last_agreed),
        notes=[scratch.in_the_project(note) for note in found.notes],
        listings=listings,
    )
    return _with_cell(found, document)


def _with_cell(found: Departure, document: Document) -> Departure:
    line = found.python
    if line.file != str(document.path) or line.line not in document.cells:
        return found
    return replace(found, python=replace(line, cell=document.cells[line.line]))


def _line(document: Document, number: int) -> Line:
    return Line(str(document.path), number, document.line(number))


def _last_mention(file: str, document: Document) -> int | None:
    name = file.rpartition("/")[2]
    lines = enumerate(document.code.split("\n"), start=1)
    return max((number for number, text in lines if name in text.partition("#")[0]), default=None)


def _names_read(document: Document, number: int) -> set[str]:
    """Those of the innermost statement that has this line."""
    nodes = [each for each in ast.walk(ast.parse(document.code)) if isinstance(each, ast.stmt)]
    around = [each for each in nodes if each.lineno <= number <= (each.end_lineno or 0)]
    inside = ast.walk(around[-1]) if around else []
    return {
        node.id for node in inside if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
    }
