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
    """A line ran partly if a branch on it did not run, though its statement did."""
    files = {
        name: [Line(line, "") for line in text.splitlines()]
        for name, text in result.sources.items()
    }
    for point in result.unreached():
        lines = files.get(point.file, [])
        last = point.first_line if point.kind == "no else" else point.last_line
        for number in range(point.first_line, min(last, len(lines)) + 1):
            line = lines[number - 1]
            is_shared = point.kind in ("branch", "no else") and number in (point.first_line, last)
            is_alone = point.kind == "branch" and not any(word in line.text for word in SHARING)
            if line.mark != "never":
                lines[number - 1] = line._replace(
                    mark="partly" if is_shared and not is_alone else "never"
                )
    return files


SHARING = ("if (", "if(", "else", "switch(")
"""A line with one of these holds more than a branch."""
