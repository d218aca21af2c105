"""A departure as HTML, for the report page and for notebooks. Its styles are in view.html."""

import math
from pathlib import Path

import jinja2
import numpy as np

from port.harness.departures.departure import Departure
from port.svg import Axis, Panel

AROUND = 40
"""How many lines of a long file are shown on either side of the departure."""


def as_html(departure: Departure, report: str = "") -> str:
    """The two sources side by side and the variable's gap, under the report if one is given."""
    source = Path(__file__).with_suffix(".html").read_text(encoding="utf-8")
    template = jinja2.Template(source, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    sides = []
    for line in filter(None, (departure.r, departure.python)):
        listing = next(each for each in departure.listings if each.file == line.file)
        rows = []
        for number, text in enumerate(listing.text.splitlines(), start=1):
            mark = "agreed" if number in listing.agreed else ""
            if abs(number - line.line) <= AROUND:
                rows.append((number, text, "departs" if number == line.line else mark))
        sides.append((Path(line.file).name, rows))
    return template.render(departure=departure, report=report, sides=sides, plot=_plot(departure))


def _plot(departure: Departure) -> str:
    """The gap on a log scale, whose floor stands for no gap at all."""
    gaps = {run: gap for run, gap in departure.gaps.items() if math.isfinite(gap)}
    if len(gaps) < 2 or not any(gaps.values()):
        return ""
    runs = np.array(list(gaps))
    powers = [math.log10(gap) for gap in gaps.values() if gap]
    top = math.ceil(max(powers))
    step = max(1, math.ceil((top - min(powers)) / 5))
    level_marks = np.arange(top, min(powers) - 2 * step, -step)[::-1].astype(float)
    floor = level_marks[0]
    levels = [math.log10(gap) if gap else floor for gap in gaps.values()]
    run_marks = np.unique(np.linspace(runs[0], runs[-1], 5).round())
    margin = 0.05 * (runs[-1] - runs[0])
    panel = Panel(
        Axis(
            (runs[0] - margin, runs[-1] + margin),
            run_marks,
            [f"{run:,.0f}" for run in run_marks],
            "pass through this line",
        ),
        Axis(
            (floor - 0.3 * step, top + 0.3 * step),
            level_marks,
            ["0", *(f"1e{level:.0f}" for level in level_marks[1:])],
            f"largest gap in {departure.variable}",
        ),
    )
    marks = panel.line(runs, levels, "gap") + panel.dots(runs, levels, "gap")
    return panel.svg("departure-gap", "The gap over the passes", marks)
