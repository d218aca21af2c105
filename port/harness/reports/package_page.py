"""A package's check as one page for a reviewer. Its words and styles are in package_page.html."""

from typing import NamedTuple

from port.harness.package.verdict import PackageComparison
from port.harness.reports.page import template_for
from port.harness.reports.report import provenance


class Line(NamedTuple):
    """One line of R's source. Its `mark` is "never", "partly" or empty."""

    text: str
    mark: str


def as_html(result: PackageComparison) -> str:
    """Fill in the template."""
    origin = provenance(result.versions, replayed=result.is_replayed)
    return template_for(__file__).render(result=result, origin=origin, files=_marked(result)) + "\n"


def _marked(result: PackageComparison) -> dict[str, list[Line]]:
    """A line ran partly if a branch that shares it did not run."""
    marks: dict[tuple[str, int], str] = {}
    for point in result.unreached():
        if point.kind in ("inline", "no else"):
            marks.setdefault((point.file, point.first_line), "partly")
            continue
        for number in range(point.first_line, point.last_line + 1):
            marks[point.file, number] = "never"
    files = {}
    for name, text in result.sources.items():
        lines = enumerate(text.splitlines(), start=1)
        files[name] = [Line(line, marks.get((name, number), "")) for number, line in lines]
    return files
