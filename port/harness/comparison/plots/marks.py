"""Reduce a layer to its marks on the page, so that order and the choice of geom do not count."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from port.harness.comparison.plots.drawing import Layer

FLIPPED = {"x": "y", "xmin": "ymin", "xmax": "ymax", "xend": "yend", "xintercept": "yintercept"}
FLIPPED |= {"xlower": "lower", "xmiddle": "middle", "xupper": "upper"}
FLIPPED |= {other: one for one, other in FLIPPED.items()}
POSITIONS = {*FLIPPED, "slope", "intercept", "violinwidth"}

PRECISION = 1e-6
"""Positions agree within this share of the larger of their range and their size."""
DENSITY_PRECISION = 1e-2
"""R bins the data before it smooths them, and the two default bandwidths are up to 0.7% apart."""
DENSITY_POINTS = 41


class Family(NamedTuple):
    """Geoms that draw the same sort of mark."""

    noun: str
    geoms: str
    columns: str
    """Those that place a mark, if the layer has them."""
    is_joined: bool = False
    """Whether each row is joined to the next one of its group."""


BAND = "x y ymin ymax xmin xmax"
FAMILIES = [
    Family("point", "point jitter count qq", "x y"),
    Family("line", "line path contour function freqpoly qqline segment quantile", "x y", True),
    Family("line", "smooth", BAND, True),
    Family("step", "step", "x y", True),
    Family("band", "ribbon area density", BAND, True),
    Family("polygon", "polygon", "x y", True),
    Family("violin", "violin", "x y violinwidth", True),
    Family("box", "bar col histogram rect tile raster bin2d", "xmin xmax ymin ymax"),
    Family("rule", "abline hline vline", "intercept slope xintercept yintercept"),
    Family("label", "text label", "x y label"),
    Family(
        "boxplot",
        "boxplot",
        "x y ymin ymax xmin xmax lower middle upper xlower xmiddle xupper outliers",
    ),
    Family("range", "errorbar errorbarh linerange", BAND),
    Family("point range", "pointrange crossbar", BAND),
    Family("rug", "rug", "x y"),
]
ESTIMATED_OTHERWISE = {"density2d", "density2dfilled", "ellipse", "sina", "bindot", "quantile"}
"""Statistics for which the two libraries use other methods."""


class Marks(NamedTuple):
    """A layer's marks, one in each row."""

    table: pd.DataFrame
    groups: int
    precision: float


def family_of(layer: Layer) -> Family | None:
    """Its family, if it is a geom that can be compared."""
    return next((each for each in FAMILIES if layer.geom in each.geoms.split()), None)


def marks(layer: Layer, family: Family, colours: list[str], *, is_regridded: bool) -> Marks:
    """A layer's marks. Joined rows become segments, each with its lesser end first.

    A curve `is_regridded` if the two sides have worked it out at other points.
    """
    data = layer.data
    if data.empty:
        return Marks(pd.DataFrame(), 0, PRECISION)
    if layer.options["hidden_outliers"]:
        data = data.assign(outliers=0.0)
    placing = _placing(data, family)
    looks = [*sorted(name for name in data.columns if name.startswith("mapped.")), *colours]
    looks = [name for name in looks if name in data]
    if layer.geom == "segment":
        ends = data.assign(x=data.get("xend", data["x"]), y=data.get("yend", data["y"]))
        return _segments(data, ends, placing, looks, len(data), PRECISION)
    if not family.is_joined:
        shown = data.dropna(subset=placing, how="all" if layer.geom == "boxplot" else "any")
        return Marks(shown[["PANEL", *placing, *looks]], len(shown), PRECISION)

    precision = PRECISION
    keys = ["PANEL", "group"]
    if is_regridded or layer.stat in ("density", "ydensity"):
        data = pd.concat([_resampled(group, layer, placing) for _, group in data.groupby(keys)])
        precision = DENSITY_PRECISION
    if family.noun in ("band", "step"):  # both libraries draw these from end to end
        data = data.sort_values(placing[0], kind="stable")
    data = data.sort_values(keys, kind="stable").reset_index(drop=True)
    grouped = data.groupby(keys)
    following = grouped[[*placing, *looks]].shift(-1)
    if layer.geom == "polygon":
        following = following.fillna(grouped[[*placing, *looks]].transform("first"))
    return _segments(data, following, placing, looks, grouped.ngroups, precision)


def _placing(data: pd.DataFrame, family: Family) -> list[str]:
    """A mark that spans one axis is placed along the other by its middle, whatever its width."""
    names = [name for name in family.columns.split() if name in data and data[name].notna().any()]
    if family.noun in ("boxplot", "range", "point range", "band"):
        is_upright = "xlower" not in names and "ymin" in names and "x" in names
        if family.noun != "boxplot" and {"xmin", "ymin"} <= set(names):
            is_upright = bool(np.ptp((data["xmax"] - data["xmin"]).round(9)) == 0)
        unused = {"xmin", "xmax"} if is_upright else {"ymin", "ymax"}
        if family.noun != "point range":
            unused.add("y" if is_upright else "x")
        names = [name for name in names if name not in unused]
    return names


def _resampled(group: pd.DataFrame, layer: Layer, placing: list[str]) -> pd.DataFrame:
    """A curve at a few evenly spaced points, whatever grid it was worked out on."""
    along = max({"x", "y"}.intersection(placing), key=lambda name: group[name].nunique())
    group = group.sort_values(along)
    grid = np.linspace(group[along].min(), group[along].max(), DENSITY_POINTS)
    columns = {name: np.interp(grid, group[along], group[name]) for name in placing}
    return group.iloc[[0] * DENSITY_POINTS].assign(**columns)


def _segments(
    starts: pd.DataFrame,
    ends: pd.DataFrame,
    placing: list[str],
    looks: list[str],
    groups: int,
    precision: float,
) -> Marks:
    one = starts[placing].to_numpy(float)
    other = ends[placing].to_numpy(float)
    with np.errstate(invalid="ignore"):
        finite = np.where(np.isfinite(one), np.abs(one), 0)
        steps = np.nan_to_num(other - one)
    steps[np.abs(steps) <= 1e-12 * finite.max(axis=0)] = 0
    first_step = steps[np.arange(len(steps)), np.argmax(steps != 0, axis=1)]
    is_drawn = (first_step != 0) & ~np.isnan(one).any(axis=1) & ~np.isnan(other).any(axis=1)

    columns = {"PANEL": starts["PANEL"]}
    for name in [*placing, *looks]:
        columns[name] = starts[name].where(first_step > 0, ends[name])
        columns[f"{name} end"] = ends[name].where(first_step > 0, starts[name])
    return Marks(pd.DataFrame(columns)[is_drawn], groups, precision)
