"""A ggplot2-like panel with its axes, as SVG, for pages that cannot wait for plotnine."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

import numpy as np
from numpy.typing import ArrayLike, NDArray

WIDTH = 480
HEIGHT = 300
TOP = 6
RIGHT = 470
BOTTOM = 258
FARTHEST = 1e5  # browsers give up on coordinates far beyond this

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Axis:
    """One axis: its range, the marks along it with their labels, and its title."""

    limits: tuple[float, float]
    marks: Floats
    labels: Sequence[str]
    title: str

    def share(self, values: ArrayLike) -> Floats:
        """How far along the axis these values lie, from 0 to 1."""
        low, high = self.limits
        return (np.asarray(values, float) - low) / (high - low)

    def at(self, share: float) -> float:
        """The value that lies this far along the axis."""
        low, high = self.limits
        return low + share * (high - low)


@dataclass(frozen=True)
class Panel:
    """Turns data into SVG elements. Their `look` is a CSS class, which the page styles."""

    x: Axis
    y: Axis

    @property
    def left(self) -> float:
        """Where the panel starts, past the labels of the y axis."""
        return 28 + 6.5 * max(map(len, self.y.labels), default=0)

    def place(self, x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
        """The picture's coordinates for these points."""
        across = self.left + self.x.share(x) * (RIGHT - self.left)
        down = BOTTOM - self.y.share(y) * (BOTTOM - TOP)
        # Pulling a distant point straight in keeps the direction of the lines that lead to it.
        excess = np.maximum(1, np.maximum(np.abs(across), np.abs(down)) / FARTHEST)
        return across / excess, down / excess

    def points(self, x: ArrayLike, y: ArrayLike) -> list[str]:
        """Each point's coordinates, as a path spells them."""
        across, down = self.place(np.atleast_1d(x), np.atleast_1d(y))
        return [f"{a:.1f} {b:.1f}" for a, b in zip(across.tolist(), down.tolist(), strict=True)]

    def line(self, x: ArrayLike, y: ArrayLike, look: str) -> str:
        """A line through the points."""
        return f'<path class="{look}" d="M{"L".join(self.points(x, y))}"/>'

    def dots(self, x: ArrayLike, y: ArrayLike, look: str) -> str:
        """A dot at each point."""
        strokes = "".join(f"M{point}h0" for point in self.points(x, y))
        return f'<path class="dots {look}" d="{strokes}"/>'

    def svg(self, name: str, description: str, content: str) -> str:
        """The whole picture, with an empty group called `name` for any marks that move."""
        across, _ = self.place(self.x.marks, self.y.limits[0])
        _, down = self.place(self.x.limits[0], self.y.marks)
        grid = []
        labels = []
        for x, label in zip(across, self.x.labels, strict=True):
            grid.append(f"M{x:.1f} {TOP}V{BOTTOM}")
            labels.append(f'<text x="{x:.1f}" y="{BOTTOM + 15}">{label}</text>')
        for y, label in zip(down, self.y.labels, strict=True):
            grid.append(f"M{self.left} {y:.1f}H{RIGHT}")
            labels.append(f'<text class="y" x="{self.left - 4}" y="{y + 4:.1f}">{label}</text>')

        box = f'x="{self.left}" y="{TOP}" width="{RIGHT - self.left}" height="{BOTTOM - TOP}"'
        return (
            f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{escape(description)}">'
            f'<clipPath id="{name}-clip"><rect {box}/></clipPath>'
            f'<rect class="panel" {box}/><path class="grid" d="{"".join(grid)}"/>{"".join(labels)}'
            f'<text class="title" x="{(self.left + RIGHT) / 2}" y="{HEIGHT - 6}">'
            f"{escape(self.x.title[:60])}</text>"
            f'<text class="title" transform="translate(13 {(TOP + BOTTOM) / 2}) rotate(-90)">'
            f"{escape(self.y.title[:36])}</text>"
            f'<g clip-path="url(#{name}-clip)">{content}<g id="{name}"></g></g></svg>'
        )
