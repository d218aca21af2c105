"""The three pictures: drawn once for a run, with the marks that move drawn for each epoch."""

import base64
import io

import numpy as np
from matplotlib.image import imsave

from port.figures.surface import Surface, surface_around
from port.figures.thinning import visible_epochs, visible_points
from port.numerics.checks import Floats
from port.playground.panel import Panel, padded
from port.playground.run import Run


class Views:
    def __init__(self, run: Run) -> None:
        self.run, line = run, run.line
        self.surface = _steady_surface(run)
        self.levels = np.log10(np.clip(run.losses, 1e-30 * line.bowl.size**2 or 1e-200, 1e200))
        self.least = np.log10(max(line.bowl.least, 10 ** (self.levels.min() - 4)))
        self.data = Panel(padded(line.x), padded(line.y))
        self.plane = Panel(
            *((axis[0], axis[-1]) for axis in (self.surface.intercepts, self.surface.slopes))
        )  # type: ignore[arg-type]
        self.loss = Panel(
            padded([0, np.log10(1 + max(10, len(run.trace)))]),
            padded([self.levels.max(), self.least]),
            True,
        )

    def backdrops(self) -> dict[str, str]:
        line, plane, last = self.run.line, self.plane, len(self.run.trace)
        points = visible_points(line.x, line.y)
        data = self.data.dots(
            points["x"], points["y"], "few" if len(points) < 500 else "many"
        ) + self._fit(line.control, "control")

        picture = io.BytesIO()
        imsave(picture, self.surface.loss, cmap="viridis", origin="lower", format="png")
        (left, right), (bottom, top) = plane.place(plane.x, plane.y)
        x, y = plane.place(*line.optimum)
        surface = (
            f'<image x="{left}" y="{top}" width="{right - left}" height="{bottom - top}" preserveAspectRatio="none" '
            f'href="data:image/png;base64,{base64.b64encode(picture.getvalue()).decode()}"/>'
            + "".join(
                plane.line(curve[:, 0], curve[:, 1], "contour") for curve in self.surface.contours()
            )
            + f'<path class="optimum" d="M{x - 4:.1f} {y - 4:.1f}l8 8m0 -8l-8 8"/>'
        )
        loss = self._losses(last, "ahead")
        if line.bowl.least >= 10**self.least * 0.999:
            loss += self.loss.line(self.loss.x, [self.least] * 2, "control")
        units = " (standardised)" * line.standardised
        return {
            "data-view": self.data.svg(
                "data-marks", "The points and two lines", line.x_name, line.y_name, data
            ),
            "surface-view": plane.svg(
                "surface-marks",
                "The loss surface",
                f"w0: intercept{units}",
                f"w1: slope{units}",
                surface,
            ),
            "loss-view": self.loss.svg(
                "loss-marks", "The loss by epoch", "epoch", f"loss{units}", loss
            ),
        }

    def marks(self, epoch: int) -> dict[str, str]:
        path = self.run.path
        corners = self.plane.points(*path[visible_epochs(epoch + 1)].T)
        steps = [f"M{a}L{b}" for a, b in zip(corners, corners[1:], strict=False)]  # noqa: RUF007
        zigzag = f'<path class="odd" d="{"".join(steps[::2])}"/><path class="even" d="{"".join(steps[1::2])}"/>'
        if (
            self.run.diverges
        ):  # the steps lie almost on top of each other, and only their ends show the spread
            zigzag += self.plane.dots(path[:epoch, 0][-200:], path[:epoch, 1][-200:], "turns")
        earlier = [
            self._fit(self.run.line.in_data_units(*each), "earlier")
            for each in path[max(0, epoch - 5) : epoch]
        ]
        return {
            "data-marks": "".join(earlier)
            + self._fit(self.run.line.in_data_units(*path[epoch]), "current"),
            "surface-marks": zigzag + self.plane.dots(path[epoch, 0], path[epoch, 1], "here"),
            "loss-marks": self._losses(epoch, "current")
            + self.loss.dots(np.log10(1 + epoch), self.levels[epoch], "now"),
        }

    def start_at(self, across: float, up: float) -> Floats:
        """The intercept and slope, in the data's units, at these shares of the surface's width and height."""
        spot = (
            low + share * (high - low)
            for share, (low, high) in ((across, self.plane.x), (up, self.plane.y))
        )
        return self.run.line.in_data_units(*spot)

    def _fit(self, coefficients: Floats, look: str) -> str:
        return self.data.line(
            self.data.x, coefficients[0] + coefficients[1] * np.array(self.data.x), look
        )

    def _losses(self, epoch: int, look: str) -> str:
        shown = visible_epochs(epoch + 1)
        return self.loss.line(np.log10(1 + shown), self.levels[shown], look)


def _steady_surface(run: Run) -> Surface:
    """A view that depends on the data alone, so that it holds still as settings change, unless it has to widen."""
    line = run.line

    def opening(start: Floats) -> Floats:
        return np.array([start, start - line.good_step() * (line.bowl.XtX @ start - line.bowl.Xty)])

    if run.diverges and np.abs(run.path).max() < 1e70:  # stand back, to see it fly apart
        return surface_around(line, run.start, [run.path])
    usual = line.good_start()
    surface = surface_around(line, usual, [opening(usual)])
    inside = all(
        axis[0] <= at <= axis[-1]
        for axis, at in zip((surface.intercepts, surface.slopes), run.start, strict=True)
    )
    return surface if inside else surface_around(line, run.start, [opening(run.start)])
