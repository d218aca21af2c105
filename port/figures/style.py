"""ggplot2's grey theme at the post's size, and axis labels that read well at any scale."""

import math
import textwrap
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import colormaps, font_manager
from numpy.typing import ArrayLike
from plotnine import (
    element_blank,
    element_line,
    element_rect,
    element_text,
    guide_colorbar,
    theme,
    theme_gray,
)
from plotnine.scales.scale import scale

SIZE = (6.5, 3.66)
DPI = 200
ZOOM = 0.807  # the post shows its figures at this share of the size at which ggplot2 drew them
# ggplot2's default line, in plotnine's unit.
LINE = 0.5 * 72.27 / 25.4 * 0.75 * ZOOM / math.sqrt(math.pi)
POINT = 1.45
TEXT = 11 * ZOOM
KEY = 17.28 * ZOOM
OTHER_SCRIPTS = [
    "DejaVu Sans",
    "Noto Sans CJK JP",
    "Noto Sans CJK SC",
    "Hiragino Sans",
    "Arial Unicode MS",
]


@cache
def fonts() -> list[str]:
    """A Helvetica that ships with the port, so figures are alike everywhere, then stand-ins."""
    font_manager.fontManager.addfont(Path(__file__).with_name("font") / "texgyreheros-regular.otf")
    installed = set(font_manager.get_font_names())
    return ["TeX Gyre Heros", *(name for name in OTHER_SCRIPTS if name in installed)]


def theme_post() -> theme:
    """Return ggplot2's grey theme, at the size of the post's figures.

    Returns
    -------
    plotnine.theme

    Notes
    -----
    plotnine's own grey theme differs from R's in its font, its margins and its line widths.

    Examples
    --------
    >>> import pandas as pd
    >>> from plotnine import aes, geom_point, ggplot
    >>> from port.figures import theme_post
    >>> plot = ggplot(pd.DataFrame({"x": [1, 2]}), aes("x", "x")) + geom_point() + theme_post()
    >>> plot.save("points.png", verbose=False)
    """
    rule = LINE * math.sqrt(math.pi)
    gap = 5.5 * ZOOM
    return theme_gray(base_size=TEXT) + theme(
        text=element_text(family=fonts()),
        figure_size=SIZE,
        dpi=DPI,
        plot_margin=gap / 72 / SIZE[0],
        axis_text_x=element_text(margin={"t": 0.2 * gap, "unit": "pt"}),
        axis_text_y=element_text(margin={"r": 0.4 * gap, "unit": "pt"}),
        axis_title_x=element_text(margin={"t": 0.2 * gap, "unit": "pt"}),
        axis_title_y=element_text(margin={"r": gap / 2, "unit": "pt"}),
        axis_ticks_major=element_line(size=rule),
        axis_ticks_minor=element_blank(),
        axis_ticks_length_minor=0,
        panel_grid_major=element_line(size=rule),
        panel_grid_minor=element_line(size=rule / 2),
        legend_box_spacing=3 * gap / 72 / SIZE[0],
        legend_spacing=4 * gap,
        legend_key=element_rect(fill="#F2F2F2", color="white", size=rule),
        legend_key_size=KEY,
        legend_key_spacing_y=0,
        legend_text=element_text(margin={"l": gap, "unit": "pt"}),
        legend_title=element_text(
            ha="left", margin={"t": 0, "l": 0, "r": 0, "b": gap, "unit": "pt"}
        ),
        legend_ticks=element_line(color="white", size=0.3),
    )


def blended(make_scale: Callable[..., Any], colours: str, **options: Any) -> scale:
    """A colour scale that blends between a map's 256 entries, as ggplot2's do.

    plotnine's own take the nearest entry.
    """
    entries = (colormaps[colours](range(256))[:, :3] * 255).round()
    places = np.linspace(0, 1, 256)

    def palette(shares: Sequence[float]) -> list[str]:
        red, green, blue = (np.interp(shares, places, channel).round() for channel in entries.T)
        codes = np.nan_to_num(65536 * red + 256 * green + blue).astype(int)
        return [f"#{code:06x}" for code in codes.tolist()]

    bar = guide_colorbar(order=1, theme=theme(legend_key_width=KEY, legend_key_height=4.85 * KEY))
    made = make_scale(colours, labels=numerals, guide=bar, **options)
    made.palette = palette
    return made


def as_title(text: str, width: int = 55) -> str:
    """A user's words as a title: wrapped to fit, with `$` kept from starting a formula."""
    wrapped = textwrap.fill(" ".join(text.split()), width, max_lines=3, placeholder="…")
    return wrapped.replace("$", r"\$")


def numerals(breaks: ArrayLike) -> list[str]:
    """Axis labels with just enough digits to tell the breaks apart.

    Thousands are grouped only from 100,000, so that years are not.
    """
    values = np.asarray(breaks, dtype=float)
    size = np.abs(values).max(initial=0)
    if size == 0:
        return ["0"] * len(values)
    negligible = (np.diff(np.sort(values)).min(initial=size) or size) / 1000
    magnitude = math.floor(math.log10(size))
    decimals = -magnitude
    while decimals < 15 - magnitude and np.abs(values.round(decimals) - values).max() >= negligible:
        decimals += 1
    values = np.where(np.abs(values) < negligible, 0.0, values)

    if magnitude < -5 or (magnitude > 8 and decimals < -6):
        return [_scientific(value, magnitude + decimals) for value in values]
    grouping = "," if size >= 1e5 else ""
    return [f"{value:{grouping}.{max(decimals, 0)}f}" for value in values]


def _scientific(value: float, decimals: int) -> str:
    return "0" if value == 0 else np.format_float_scientific(value, decimals, trim="-")
