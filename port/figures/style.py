"""ggplot2's grey theme at the post's size, and axis labels that read well at any scale."""

import math
import textwrap
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import colormaps, font_manager
from plotnine import (
    element_blank,
    element_line,
    element_rect,
    element_text,
    guide_colorbar,
    theme,
    theme_gray,
)

SIZE = (6.5, 3.66)
DPI = 200
ZOOM = 0.807  # the post shows its figures at this share of the size at which ggplot2 drew them
LINE = (
    0.5 * 72.27 / 25.4 * 0.75 * ZOOM / math.sqrt(math.pi)
)  # ggplot2's default line, in plotnine's unit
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
    """A Helvetica that ships with the port, so that figures are alike on every machine, then stand-ins."""
    font_manager.fontManager.addfont(Path(__file__).with_name("font") / "texgyreheros-regular.otf")
    installed = set(font_manager.get_font_names())
    return ["TeX Gyre Heros", *(name for name in OTHER_SCRIPTS if name in installed)]


def theme_post() -> theme:
    rule, gap = LINE * math.sqrt(math.pi), 5.5 * ZOOM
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


def blended(scale: Any, colours: str, **options: Any) -> Any:
    """A colour scale that blends between a map's 256 entries, as ggplot2's do. plotnine's take the nearest."""
    entries = (colormaps[colours](range(256))[:, :3] * 255).round()

    def palette(shares: Any) -> list[str]:
        channels = [np.interp(shares, np.linspace(0, 1, 256), each).round() for each in entries.T]
        return [
            f"#{code:06x}"
            for code in np.nan_to_num(np.dot([65536, 256, 1], channels)).astype(int).tolist()
        ]

    made = scale(colours, labels=numerals, guide=colour_bar(), **options)
    made.palette = palette
    return made


def colour_bar() -> guide_colorbar:
    return guide_colorbar(order=1, theme=theme(legend_key_width=KEY, legend_key_height=4.85 * KEY))


def plain(text: str, width: int = 55) -> str:
    """A user's words as a title: wrapped to fit, with `$` kept from starting a formula."""
    return textwrap.fill(" ".join(text.split()), width, max_lines=3, placeholder="…").replace(
        "$", r"\$"
    )


def numerals(breaks: Any) -> list[str]:
    """Just enough digits to tell the breaks apart. Thousands are grouped from 100,000, so years are not."""
    values = np.asarray(breaks, dtype=float)
    size = np.abs(values).max(initial=0)
    if size == 0:
        return ["0"] * len(values)
    gap = np.diff(np.sort(values)).min(initial=size) or size
    magnitude = math.floor(math.log10(size))
    exact = (
        d
        for d in range(-magnitude, 16 - magnitude)
        if np.abs(values.round(d) - values).max() < gap / 1000
    )
    decimals = next(exact, 15 - magnitude)
    values = np.where(np.abs(values) < gap / 1000, 0.0, values)
    if magnitude < -5 or (magnitude > 8 and decimals < -6):
        return [
            np.format_float_scientific(v, magnitude + decimals, trim="-") if v else "0"
            for v in values
        ]
    return [f"{value:{',' if size >= 1e5 else ''}.{max(decimals, 0)}f}" for value in values]
