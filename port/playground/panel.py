"""A ggplot2-like panel in SVG. plotnine takes too long over a figure to draw one at every step."""

from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
from mizani.breaks import breaks_extended, breaks_log

from port.figures.style import numerals

WIDTH, HEIGHT, TOP, RIGHT, BOTTOM = 480, 300, 6, 470, 258
Range = tuple[float, float]


def padded(values: Any) -> Range:
    low, high = float(np.min(values)), float(np.max(values))
    margin = 0.05 * (high - low) if high - low > 1e-12 * abs(high) else 0.05 * abs(high) or 1.0
    return low - margin, high + margin


@dataclass
class Panel:
    """With `epochs`, it is the panel of the loss: x is log₁₀(1 + epoch), and y a logarithm too."""

    x: Range
    y: Range
    epochs: bool = False

    def __post_init__(self) -> None:
        self.x_marks, self.y_marks = _marks(self.x), _marks(self.y)
        self.x_marks = self.x_marks[:: 1 + (sum(map(len, numerals(self.x_marks))) > 48)]
        self.x_labels, self.y_labels = numerals(self.x_marks), numerals(self.y_marks)
        if self.epochs:
            counts = [
                each for each in (0, *(10**k for k in range(7))) if np.log10(1 + each) <= self.x[1]
            ]
            self.x_marks, self.x_labels = (
                np.log10(1 + np.array(counts)),
                [f"{each:g}" for each in counts],
            )
            losses = breaks_log(n=5)((10 ** self.y[0], 10 ** self.y[1]))
            losses = losses[(losses >= 10 ** self.y[0]) & (losses <= 10 ** self.y[1])]
            self.y_marks, self.y_labels = np.log10(losses), [f"{each:.6g}" for each in losses]
        self.left = 28 + 6.5 * max(map(len, self.y_labels), default=0)

    def place(self, x: Any, y: Any) -> tuple[Any, Any]:
        across = self.left + (np.asarray(x) - self.x[0]) / (self.x[1] - self.x[0]) * (
            RIGHT - self.left
        )
        down = BOTTOM - (np.asarray(y) - self.y[0]) / (self.y[1] - self.y[0]) * (BOTTOM - TOP)
        # Browsers give up on far-off coordinates. Pulling a point straight in keeps the direction of lines to it.
        reach = np.maximum(1, np.maximum(np.abs(across), np.abs(down)) / 1e5)
        return across / reach, down / reach

    def points(self, x: Any, y: Any) -> list[str]:
        return [
            f"{a:.1f} {b:.1f}"
            for a, b in zip(
                *(np.atleast_1d(each).tolist() for each in self.place(x, y)), strict=True
            )
        ]

    def line(self, x: Any, y: Any, look: str) -> str:
        return f'<path class="{look}" d="M{"L".join(self.points(x, y))}"/>'

    def dots(self, x: Any, y: Any, look: str) -> str:
        return f'<path class="dots {look}" d="{"".join(f"M{point}h0" for point in self.points(x, y))}"/>'

    def svg(self, name: str, description: str, x_title: str, y_title: str, content: str) -> str:
        """The whole picture, with an empty group `name` for the marks that move."""
        across, down = (
            self.place(self.x_marks, self.y[0])[0],
            self.place(self.x[0], self.y_marks)[1],
        )
        box = f'x="{self.left}" y="{TOP}" width="{RIGHT - self.left}" height="{BOTTOM - TOP}"'
        grid = "".join(
            [
                *(f"M{a:.1f} {TOP}V{BOTTOM}" for a in across),
                *(f"M{self.left} {b:.1f}H{RIGHT}" for b in down),
            ]
        )
        labels = [
            f'<text x="{a:.1f}" y="{BOTTOM + 15}">{text}</text>'
            for a, text in zip(across, self.x_labels, strict=True)
        ]
        labels += [
            f'<text class="y" x="{self.left - 4}" y="{b + 4:.1f}">{text}</text>'
            for b, text in zip(down, self.y_labels, strict=True)
        ]
        return (
            f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{escape(description)}">'
            f'<clipPath id="{name}-clip"><rect {box}/></clipPath>'
            f'<rect class="panel" {box}/><path class="grid" d="{grid}"/>{"".join(labels)}'
            f'<text class="title" x="{(self.left + RIGHT) / 2}" y="{HEIGHT - 6}">{escape(x_title[:60])}</text>'
            f'<text class="title" transform="translate(13 {(TOP + BOTTOM) / 2}) rotate(-90)">'
            f"{escape(y_title[:36])}</text>"
            f'<g clip-path="url(#{name}-clip)">{content}<g id="{name}"></g></g></svg>'
        )


def _marks(limits: Range) -> Any:
    marks = breaks_extended(n=5)(limits)
    return marks[(marks >= limits[0]) & (marks <= limits[1])]
