"""The marks that matplotlib is given, against those read off the post's PDF."""

import numpy as np
import pandas as pd
import pytest
from matplotlib import colormaps
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import to_hex, to_rgb, to_rgba_array
from plotnine import geom_hline, ggplot

from port.figures import figure1, figure2, figure3, figure4
from tests.helpers import agree

NEAR = 1e-3


@pytest.fixture(scope="module")
def panels():
    return {
        n: make().draw().axes[0] for n, make in enumerate([figure1, figure2, figure3, figure4], 1)
    }


@pytest.fixture
def published(shared):
    return lambda name: pd.read_csv(shared / f"post/published/{name}.csv")


def marks(panel, kind):
    return [each for each in panel.collections if isinstance(each, kind)]


@pytest.mark.parametrize("n", [1, 2, 3, 4])
def test_panel_ranges(panels, n):
    expected = [-0.3553, 10.4083, 5.8576, 33.2905] if n % 2 else [7.6125, 10.6375, -0.82, 5.12]
    agree(expected, [*panels[n].get_xlim(), *panels[n].get_ylim()], atol=NEAR)


@pytest.mark.parametrize("n", [1, 3])
def test_points(panels, published, n):
    [points] = marks(panels[n], PathCollection)
    agree(published("figure1_points"), np.asarray(points.get_offsets()), atol=NEAR)
    assert set(map(to_hex, points.get_facecolor())) == {"#000000"}


def test_the_control_line(panels, published):
    [line] = panels[1].lines
    agree(published("figure1_line"), line.get_xydata(), atol=NEAR)
    assert to_hex(line.get_color()) == "#ff0000"


@pytest.mark.parametrize("n", [2, 4])
def test_segments(panels, published, n):
    [drawn], expected = marks(panels[n], LineCollection), published(f"figure{n}_segments")
    agree(expected.iloc[:, :4], np.reshape(drawn.get_segments(), (-1, 4)), atol=NEAR)
    assert list(map(to_hex, drawn.get_edgecolor())) == expected.colour.tolist()


def distance(points, curve):
    """How far the furthest of the points is from a polyline."""
    start, along = curve[:-1], np.diff(curve, axis=0)
    share = np.clip(((points[:, None] - start) * along).sum(2) / (along**2).sum(1), 0, 1)
    return np.linalg.norm(start + share[..., None] * along - points[:, None], axis=2).min(1).max()


@pytest.mark.parametrize("n", [2, 4])
def test_contours(panels, published, n):
    drawn = [line.get_xydata() for line in panels[n].lines]
    expected = [
        each[["x", "y"]].to_numpy() for _, each in published("figure2_contours").groupby("line")
    ]
    gaps = np.array([[max(distance(a, b), distance(b, a)) for a in drawn] for b in expected])
    assert gaps.shape == (14, 14)
    assert gaps.min(0).max() < NEAR and gaps.min(1).max() < NEAR
    assert {to_hex(line.get_color()) for line in panels[n].lines} == {"#ffffff"}


def test_the_526_lines(panels, published):
    [drawn], expected = marks(panels[3], LineCollection), published("figure3_lines")
    x0, y0, x1, y1 = np.reshape(drawn.get_segments(), (-1, 4)).T
    slope, colours = (y1 - y0) / (x1 - x0), drawn.get_edgecolor()
    agree(expected[["intercept", "slope"]], np.column_stack([y0 - slope * x0, slope]), atol=NEAR)
    agree(to_rgba_array(expected.colour)[:, :3], colours[:, :3], atol=1.01 / 255)
    agree(expected.alpha, colours[:, 3], atol=NEAR)


def test_the_raster_and_labels(panels):
    [image] = panels[2].images
    agree([7.75, 10.45, -0.55, 4.85], image.get_extent())
    assert image.get_array().shape == (54, 27, 4)
    darkest = np.asarray(image.get_array())[..., :3].reshape(-1, 3)
    agree(to_rgb(colormaps["viridis"](0)), darkest[darkest.sum(1).argmin()], atol=0.01)
    labels = {text.get_text(): text.get_position() for text in panels[2].texts}
    assert labels == {"initial guess": (8, 0.3), "optimal solution": (10.15, 1.7)}
    agree(
        [[10.188148401272445, 2.0203367767346663]],
        np.asarray(marks(panels[2], PathCollection)[0].get_offsets()),
    )


def test_users_can_add_layers():
    plot = figure1() + geom_hline(yintercept=20)
    assert isinstance(plot, ggplot)
    assert marks(plot.draw().axes[0], LineCollection)[0].get_segments()[0][0, 1] == 20
