"""A run of checks as text, as JSON and as one self-contained page."""

import math
from dataclasses import dataclass
from html import escape
from typing import Any, Literal

import numpy as np

from port.harness.comparison.verdict import Comparison

Status = Literal["agree", "differ", "could not run"]
EXIT_STATUS: dict[Status, int] = {"agree": 0, "differ": 1, "could not run": 2}
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555"]
STYLE = """
body { font: 16px/1.45 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem; color: #222 }
table { border-collapse: collapse; width: 100% } th, td { text-align: left; vertical-align: top; padding: .3rem .6rem }
tr { border-bottom: 1px solid #ddd } pre { margin: 0; white-space: pre-wrap; font-size: .85rem }
.agree { color: #14692e } .differ, .could { color: #b3261e } td:nth-child(2) { white-space: nowrap }
figure { display: inline-block; margin: .5rem 1rem 1rem 0; width: 29rem; max-width: 100% } svg { font-size: 11px }
"""


@dataclass(frozen=True)
class Outcome:
    """One check: a comparison, or the problem that kept it from being made."""

    name: str
    status: Status
    comparison: Comparison | None = None
    problem: str = ""

    @classmethod
    def of(cls, name: str, comparison: Comparison) -> "Outcome":
        return cls(name, "agree" if comparison.ok else "differ", comparison)

    @property
    def detail(self) -> str:
        return self.problem or str(self.comparison)

    def as_json(self) -> dict[str, Any]:
        data: dict[str, Any] = {"name": self.name, "status": self.status, "report": self.detail}
        if (result := self.comparison) is not None:
            data |= {"compared": result.compared, "differing": result.differing}
            data |= {
                "first": result.first and result.first._asdict(),
                "cause": result.cause and result.cause.kind,
            }
        return data


@dataclass(frozen=True)
class Report:
    outcomes: list[Outcome]
    versions: dict[str, str]
    replayed: bool = False

    @property
    def status(self) -> Status:
        """A difference that was found stands, even if other checks could not run."""
        seen = {outcome.status for outcome in self.outcomes}
        return "differ" if "differ" in seen else "agree" if seen == {"agree"} else "could not run"

    @property
    def verdict(self) -> str:
        counts = {
            status: sum(each.status == status for each in self.outcomes) for status in EXIT_STATUS
        }
        if self.status == "agree":
            return f"All {len(self.outcomes)} checks agree."
        return (
            f"Of {len(self.outcomes)} checks, "
            + ", ".join(f"{n} {status}" for status, n in counts.items() if n)
            + "."
        )

    @property
    def provenance(self) -> str:
        how = (
            "R did not run: its results were replayed from records."
            if self.replayed
            else "R ran live."
        )
        return f"{how} Versions: {', '.join(f'{name} {version}' for name, version in self.versions.items())}."

    def as_text(self) -> str:
        lines = []
        for outcome in self.outcomes:
            lines.append(f"{outcome.status:<7} {outcome.name}")
            lines += [
                f"        {line}"
                for line in outcome.detail.splitlines()
                if outcome.status != "agree"
            ]
        return "\n".join([*lines, "", self.provenance, self.verdict])

    def as_json(self) -> dict[str, Any]:
        checks = [outcome.as_json() for outcome in self.outcomes]
        head = {"ok": self.status == "agree", "status": self.status, "replayed": self.replayed}
        return head | {"versions": self.versions, "checks": checks}

    def as_html(self) -> str:
        rows = "".join(
            f'<tr><td>{escape(each.name)}<td class="{each.status.split()[0]}">{each.status}'
            f"<td><pre>{escape(each.detail)}</pre>"
            for each in self.outcomes
        )
        plots = "".join(
            _plot(each.name, each.comparison)
            for each in self.outcomes
            if each.comparison is not None
        )
        heading = (
            "<h2>Along each trace</h2><p>Each curve is one column's difference divided by its tolerance. "
            "Below the dashed line, R and Python agree; on the floor, they are equal or nearly so.</p>"
        )
        return (
            '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
            f"<title>R against Python: {escape(self.verdict)}</title><style>{STYLE}</style>"
            f'<h1 class="{self.status.split()[0]}">{escape(self.verdict)}</h1><p>{escape(self.provenance)}</p>'
            f"<table><tr><th>Check<th>Result<th>Detail{rows}</table>{plots and heading}{plots}</html>\n"
        )


def _plot(title: str, comparison: Comparison) -> str:
    """Difference over tolerance against the row, on a log scale, as inline SVG."""
    with np.errstate(all="ignore"):
        curves = {
            name: np.log10(np.clip(np.nan_to_num(gap / allowed), 1e-8, 1e16))
            for name, (gap, allowed) in comparison.along_rows().items()
            if len(gap) >= 10 and (allowed.any() or gap.any())
        }
    if not curves:
        return ""
    rows, top = (
        max(map(len, curves.values())),
        max(2, math.ceil(max(each.max() for each in curves.values()))),
    )
    parts = ['<rect x="45" y="10" width="320" height="170" fill="#f3f3f3"/>']

    def height(level: Any) -> Any:
        return 180 - 170 * (level + 8) / (top + 8)

    for level in range(-8, top + 1, 2 if top < 8 else 4):
        look = 'stroke="#b3261e" stroke-dasharray="4"' if level == 0 else 'stroke="white"'
        parts.append(f'<path d="M45 {height(level):.1f}h320" {look}/>')
        parts.append(
            f'<text x="41" y="{height(level) + 4:.1f}" text-anchor="end">{10.0**level:.0e}</text>'
        )
    for k, (name, levels) in enumerate(list(curves.items())[:14]):
        starts = np.unique(np.linspace(0, len(levels) - 1, 320).astype(int))
        peaks = height(np.maximum.reduceat(levels, starts))  # thinning must not hide a spike
        points = " ".join(
            f"{45 + 320 * i / (rows - 1):.1f},{y:.1f}" for i, y in zip(starts, peaks, strict=True)
        )
        colour = COLOURS[k % len(COLOURS)]
        parts.append(f'<polyline points="{points}" fill="none" stroke="{colour}"/>')
        parts.append(f'<text x="372" y="{20 + 13 * k}" fill="{colour}">{escape(name)}</text>')
    parts.append(
        f'<text x="45" y="195">row 1</text><text x="365" y="195" text-anchor="end">row {rows:,}</text>'
    )
    svg = f'<svg viewBox="0 0 460 200" role="img" aria-label="Differences along the rows">{"".join(parts)}</svg>'
    return f"<figure><figcaption>{escape(title)}</figcaption>{svg}</figure>"
