"""Each kind of plot, with a right port and a wrong one."""

import pytest

from port.harness import check_script

pytestmark = [pytest.mark.r_live, pytest.mark.xdist_group("plots")]

R_START = """library(ggplot2)
set.seed(4)
d <- data.frame(x = runif(60, 1, 9), z = rnorm(60), g = rep(c("a", "b", "c"), 20), h = rep(c("u", "v"), each = 30))
d$y <- 3 + d$x + rnorm(60)
d$day <- as.Date("2024-01-01") + 0:59
s <- data.frame(g = c("a", "b", "c"), m = c(2.5, 4.25, 3), e = c(0.5, 0.2, 0.9))
cells <- expand.grid(i = 1:4, j = 1:3)
cells$v <- sin(cells$i * cells$j)
"""
PYTHON_START = """import numpy as np, pandas as pd
from plotnine import *
from port import RRandom
rng = RRandom(4)
d = pd.DataFrame({"x": rng.runif(60, 1, 9), "z": rng.rnorm(60), "g": list("abc") * 20, "h": np.repeat(["u", "v"], 30)})
d["y"] = 3 + d.x + rng.rnorm(60)
d["day"] = pd.date_range("2024-01-01", periods=60)
s = pd.DataFrame({"g": list("abc"), "m": [2.5, 4.25, 3], "e": [0.5, 0.2, 0.9]})
cells = pd.DataFrame({"i": [1, 2, 3, 4] * 3, "j": np.repeat([1, 2, 3], 4)})
cells["v"] = np.sin(cells.i * cells.j)
"""
XY = ("ggplot(d, aes(x, y))", 'ggplot(d, aes("x", "y"))')
X = ("ggplot(d, aes(x))", 'ggplot(d, aes("x"))')
G = ("ggplot(d, aes(g))", 'ggplot(d, aes("g"))')
GY = ("ggplot(d, aes(g, y))", 'ggplot(d, aes("g", "y"))')
GM = ("ggplot(s, aes(g, m))", 'ggplot(s, aes("g", "m"))')
IJ = ("ggplot(cells, aes(i, j))", 'ggplot(cells, aes("i", "j"))')

# The start, R's layers, Python's, and the slip as the right text and the wrong one.
KINDS = {
    "points": (XY, "geom_point()", "geom_point()", '"y"', '"z"'),
    "coloured": (XY, "geom_point(aes(colour = g))", 'geom_point(aes(color="g"))', '"g"', '"h"'),
    "sized": (XY, "geom_point(aes(size = z))", 'geom_point(aes(size="z"))', '"z"', '"x"'),
    "lines": (XY, "geom_line(aes(group = g))", 'geom_line(aes(group="g"))', 'aes(group="g")', ""),
    "path": (XY, "geom_path()", "geom_path()", "geom_path", "geom_line"),
    "steps": (XY, "geom_step()", "geom_step()", "step()", 'step(direction="vh")'),
    "fitted": (XY, 'geom_smooth(method = "lm")', 'geom_smooth(method="lm")', '"lm"', '"lm", level=0.9'),
    "bandless": (XY, 'geom_smooth(method = "lm", se = FALSE)', 'geom_smooth(method="lm", se=False)', "False", "True"),
    "loess": (XY, "geom_smooth(se = FALSE)", 'geom_smooth(method="loess", se=False)', "se=", "span=0.7, se="),
    "binned": (X, "geom_histogram(binwidth = 1, boundary = 0)", "geom_histogram(binwidth=1, boundary=0)", ", boundary=0", ""),
    "bins": (X, "geom_histogram(breaks = c(0, 3, 9))", "geom_histogram(breaks=[0, 3, 9])", "3, 9", "4, 9"),
    "polygon": (X, "geom_freqpoly(binwidth = 2)", "geom_freqpoly(binwidth=2, pad=True)", "=2", "=1"),
    "density": (X, "geom_density()", "geom_density()", "ty()", "ty(adjust=1.1)"),
    "ecdf": (X, "stat_ecdf()", "stat_ecdf()", '"x"', '"y"'),
    "counts": (G, "geom_bar(aes(fill = z > 0))", 'geom_bar(aes(fill="z > 0"))', '0")', '0"), position="dodge"'),
    "columns": (GM, "geom_col()", "geom_col()", '"m"', '"e"'),
    "sideways": (GM, "geom_col(aes(m, g))", "geom_col() + coord_flip()", " + coord_flip()", ""),
    "boxes": (GY, "geom_boxplot()", "geom_boxplot()", "plot()", "plot(coef=0.2)"),
    "violins": (GY, "geom_violin()", "geom_violin()", "violin()", "violin(trim=False)"),
    "errors": (GM, "geom_errorbar(aes(ymin = m - e, ymax = m + e))", 'geom_errorbar(aes(ymin="m - e", ymax="m + e"))', "m + e", "m + 2 * e"),
    "summary": (GY, 'stat_summary(fun = median, geom = "point")', 'stat_summary(fun_y=np.median, geom="point")', "median", "mean"),
    "ribbon": (XY, "geom_ribbon(aes(ymin = y - 1, ymax = y + 1))", 'geom_ribbon(aes(ymin="y - 1", ymax="y + 1"))', "y - 1", "y"),
    "area": (XY, "geom_area()", "geom_area()", '"y"', '"x"'),
    "tiles": (IJ, "geom_tile(aes(fill = v))", 'geom_tile(aes(fill="v"))', '"i", "j"', '"j", "i"'),
    "viridis": (IJ, "geom_raster(aes(fill = v)) + scale_fill_viridis_c()", 'geom_raster(aes(fill="v")) + scale_fill_cmap("viridis")', '"viridis"', '"magma"'),
    "rules": (XY, "geom_abline(intercept = 3, slope = 1) + geom_hline(yintercept = 5)", "geom_abline(intercept=3, slope=1) + geom_hline(yintercept=5)", "=3, slope=1", "=1, slope=3"),
    "segments": (XY, "geom_segment(aes(xend = x, yend = 0))", 'geom_segment(aes(xend="x", yend=0))', "yend=0", "yend=1"),
    "text": (GM, "geom_text(aes(label = m))", 'geom_text(aes(label="m"))', 'label="m"', 'label="e"'),
    "qq": (XY, "stat_qq(aes(sample = z), inherit.aes = FALSE)", 'stat_qq(aes(sample="z"), alpha_beta=(0.5, 0.5), inherit_aes=False)', '"z"', '"y"'),
    "logs": (XY, "geom_point() + scale_y_log10()", "geom_point() + scale_y_log10()", "y_log10", "y_continuous"),
    "limits": (XY, "geom_point() + xlim(0, 12)", "geom_point() + xlim(0, 12)", "12", "15"),
    "zoom": (XY, "geom_point() + coord_cartesian(ylim = c(4, 9))", "geom_point() + coord_cartesian(ylim=(4, 9))", "ylim=", "xlim="),
    "wrapped": (XY, "geom_point() + facet_wrap(~g)", 'geom_point() + facet_wrap("g")', '"g"', '"h"'),
    "free": (XY, 'geom_point() + facet_wrap(~g, scales = "free_y")', 'geom_point() + facet_wrap("g", scales="free_y")', "free_y", "fixed"),
    "grid": (XY, "geom_point() + facet_grid(h ~ g)", 'geom_point() + facet_grid("h", "g")', '"h", "g"', '"g", "h"'),
    "red": (XY, 'geom_point(colour = "red") + theme_bw()', 'geom_point(color="#f00")', "#f00", "blue"),
    "manual": (XY, 'geom_point(aes(colour = h)) + scale_colour_manual(values = c("red", "green"))', 'geom_point(aes(color="h")) + scale_color_manual(["red", "green"])', '"red", "green"', '"green", "red"'),
    "renamed": (GM, 'geom_col() + scale_x_discrete(labels = c("p", "q", "r"))', 'geom_col() + scale_x_discrete(labels=list("pqr"))', "pqr", "rqp"),
    "diverging": (XY, 'geom_point(aes(colour = z)) + scale_colour_gradient2(low = "red", high = "blue")', 'geom_point(aes(color="z")) + scale_color_gradient2(low="red", high="blue")', '"blue"', '"blue", midpoint=1'),
    "widened": (XY, "geom_point() + expand_limits(y = 0)", "geom_point() + expand_limits(y=0)", " + expand_limits(y=0)", ""),
    "square": (XY, "geom_point() + coord_fixed(2)", "geom_point() + coord_fixed(2)", "(2)", "(1)"),
    "rug": (XY, 'geom_rug(sides = "b")', 'geom_rug(sides="b")', '"b"', '"l"'),
    "notched": (GY, "geom_boxplot(notch = TRUE, outlier.shape = NA)", 'geom_boxplot(notch=True, outlier_shape="")', "notch=True, ", ""),
    "dates": (XY, "geom_line(aes(day))", 'geom_line(aes("day"))', '"y"', '"z"'),
    "layers": (XY, "geom_point() + geom_rug() + geom_line()", "geom_point() + geom_rug() + geom_line()", " + geom_rug()", ""),
}  # fmt: skip


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """Each plot has one line for its start and one for each thing that is added to it."""
    folder = tmp_path_factory.mktemp("plots")
    r_code = R_START
    codes = {"right": PYTHON_START, "wrong": PYTHON_START}
    for name, ((r_start, start), r_rest, rest, right, wrong) in KINDS.items():
        r_code += f"{name} <- {r_start} +\n  {r_rest}\n"
        code = f"{name} = ({start}\n  + {rest})\n"
        assert (start + rest).count(right) == 1, name
        codes["right"] += code
        codes["wrong"] += (
            f"{name} = ({start.replace(right, wrong)}\n  + {rest.replace(right, wrong)})\n"
        )
    (folder / "plots.R").write_text(r_code)
    found = {}
    for side, code in codes.items():
        (folder / f"{side}.py").write_text(code)
        result = check_script(folder / "plots.R", folder / f"{side}.py", locate=False)
        found[side] = {item.name: item for item in result.items}
    return found


@pytest.mark.parametrize("name", KINDS)
def test_the_right_port_agrees(results, name):
    assert results["right"][name].status == "agree", results["right"][name].report


@pytest.mark.parametrize("name", KINDS)
def test_the_wrong_port_differs_at_its_own_lines(results, name):
    item = results["wrong"][name]
    assert item.status == "differ"
    (_, start), _, _, right, wrong = KINDS[name]
    first = PYTHON_START.count("\n") + 1 + 2 * list(KINDS).index(name)
    is_only_absent = wrong == "" and right.startswith(" + ")
    line = first if right in start or is_only_absent else first + 1
    assert f"wrong.py:{line}." in item.report.splitlines()[0]
