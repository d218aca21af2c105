"""A report as one self-contained web page. Its words and styles are in page.html."""

import math
from base64 import b64encode
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import jinja2
import numpy as np

from port.harness.comparison.cell_kinds import Kind
from port.harness.comparison.cells import PairedCells
from port.harness.comparison.plots.systems import picture_of
from port.harness.comparison.results.items import Item
from port.harness.comparison.results.verdict import ScriptComparison
from port.harness.departures import view
from port.harness.reports.report import Outcome, Report
from port.svg import Axis, Floats, Panel

MOST_CURVES = 7  # one for each colour in the template
FEWEST_ROWS = 10
POINTS = 400
FLOOR = -8
CEILING = 16


class Plot(NamedTuple):
    """The differences along one check's rows."""

    title: str
    svg: str
    names: list[str]
    left_out: int


def template_for(module_file: str) -> jinja2.Template:
    """The template that stands beside a module, under its name."""
    source = Path(module_file).with_suffix(".html").read_text(encoding="utf-8")
    template: jinja2.Template = jinja2.Template(
        source, autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    return template


def as_html(report: Report) -> str:
    """Fill in the template."""
    template = template_for(__file__)
    plots = [_plot(outcome, f"plot{i}") for i, outcome in enumerate(report.outcomes)]
    departure = view.as_html(report.departure) if report.departure else ""
    pictures = [each for outcome in report.outcomes for each in _pictures(outcome)]
    plots = list(filter(None, plots))
    return (
        template.render(report=report, plots=plots, pictures=pictures, departure=departure) + "\n"
    )


def _pictures(outcome: Outcome) -> Iterator[tuple[Item, dict[str, str]]]:
    """Each pair of plots, as PNG in base 64."""
    result = outcome.comparison
    if isinstance(result, ScriptComparison):
        for item in result.items:
            match = item.match
            if match.plots is not None and match.python is not None:
                sides = {"R": picture_of(match.r), "Python": picture_of(match.python)}
                yield item, {side: b64encode(png).decode() for side, png in sides.items() if png}


def _plot(outcome: Outcome, name: str) -> Plot | None:
    """Each column's difference over its tolerance, against the row, on a log scale."""
    curves = []
    if outcome.comparison is not None:
        for vector in outcome.comparison.vectors:
            is_numeric_column = (
                vector.name and vector.kind == Kind.NUMBERS and len(vector) >= FEWEST_ROWS
            )
            if is_numeric_column and (levels := _levels(vector)) is not None:
                curves.append((str(vector.name), levels))
    if not curves:
        return None
    left_out = max(0, len(curves) - MOST_CURVES)
    if left_out:  # a column that fails must never be the one left out
        curves = sorted(curves, key=lambda curve: -curve[1].max())[:MOST_CURVES]

    rows = max(len(levels) for _, levels in curves)
    top = max(2, math.ceil(max(levels.max() for _, levels in curves)))
    row_marks = np.unique(np.linspace(1, rows, 5).round())
    level_marks = np.arange(FLOOR, top + 1.0, 2 if top < 8 else 4)
    panel = Panel(
        Axis(
            (1 - 0.03 * rows, 1.06 * rows), row_marks, [f"{row:,.0f}" for row in row_marks], "row"
        ),
        Axis(
            (FLOOR - 0.5, top + 0.5),
            level_marks,
            [f"{10**level:.0e}" for level in level_marks],
            "difference / tolerance",
        ),
    )
    lines = [panel.line(panel.x.limits, [0, 0], "tolerance")]
    for k, (_, levels) in reversed(list(enumerate(curves))):
        starts = np.unique(np.linspace(0, len(levels) - 1, POINTS).astype(int))
        peaks = np.maximum.reduceat(levels, starts)  # thinning must not hide a spike
        lines.append(panel.line(starts + 1, peaks, f"curve colour{k}"))
    svg = panel.svg(name, "Differences along the rows", "".join(lines))
    return Plot(outcome.name, svg, [column for column, _ in curves], left_out)


@np.errstate(all="ignore")
def _levels(vector: PairedCells) -> Floats | None:
    """log₁₀ of each difference over its tolerance, or None if the column had to match and does."""
    gaps, allowed = vector.gaps(slice(len(vector)))
    gaps[vector.noise] = 0
    if not (allowed.any() or gaps.any()):
        return None
    return np.log10(np.clip(np.nan_to_num(gaps / allowed), 10.0**FLOOR, 10.0**CEILING))
