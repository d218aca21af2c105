"""Note the marks that Matplotlib draws, in the form that comparison/plots/panels.py sets out.

seaborn and pandas draw through it. This is the only file that touches its inside.
"""

from __future__ import annotations

import functools
import io
import math
import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from matplotlib import collections, colors, patches
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .encoding import dumps
from .libraries import users_line
from .outputs import Outputs

Marks = dict[str, Any]
FIVE_NUMBERS = {"low": "whislo", "lower": "q1", "middle": "med", "upper": "q3", "high": "whishi"}


class AxesLog:
    """Each set of axes is one plot. It is read when saved, shown or cleared, or at the end."""

    def __init__(self, outputs: Outputs, pyplot: Any, *, pictures: bool) -> None:
        self.outputs = outputs
        self.pictures = pictures
        self._lines: dict[Axes, int] = {}
        self._noted: dict[Axes, bytes] = {}
        self._boxes: dict[Axes, list[Marks]] = {}
        self._in_boxes: set[object] = set()
        self._is_busy = False

        def show(*_: object, **__: object) -> None:
            self.finish()
            pyplot.close("all")

        pyplot.show = show
        _wrap(Axes, "__init__", after=self._started)
        _wrap(Axes, "bxp", after=self._drew_boxes)
        _wrap(Axes, "clear", before=self._clearing)
        _wrap(Figure, "savefig", before=lambda figure: self._note(figure.axes))

    def finish(self, _: object = None) -> None:
        """Note whatever has been drawn and not yet noted."""
        self._note(list(self._lines))

    def _started(self, axes: Axes, *_: object) -> None:
        frame: Any = sys._getframe()
        while frame is not None:
            if str(frame.f_globals.get("__name__")).startswith("plotnine"):
                return
            frame = frame.f_back
        self._lines[axes] = users_line(self.outputs.script)

    def _clearing(self, axes: Axes) -> None:
        self._note([axes])
        self._boxes.pop(axes, None)

    def _drew_boxes(self, axes: Axes, artists: Any, arguments: Any, keywords: Any) -> None:
        boxes = arguments[0] if arguments else keywords["bxpstats"]
        marks: Marks = {name: [box[key] for box in boxes] for name, key in FIVE_NUMBERS.items()}
        positions = keywords.get("positions")
        marks["at"] = range(1, len(boxes) + 1) if positions is None else positions
        fills = {"fill": [_colours(box)[0] for box in artists["boxes"]]}
        self._boxes.setdefault(axes, []).append(_marks("boxes", **marks) | fills)
        self._in_boxes.update(artist for group in artists.values() for artist in group)

    def _note(self, several: list[Axes]) -> None:
        for axes in several:
            if self._is_busy or axes not in self._lines or hasattr(axes, "_colorbar"):
                continue
            marks = [*self._boxes.get(axes, []), *self._marks_on(axes)]
            panel = {
                "marks": marks,
                "logs": [name for name in "xy" if _axis(axes, name).get_scale() == "log"],
            }
            panel |= {f"{name}_levels": _levels(_axis(axes, name)) for name in "xy"}
            content = dumps(panel)
            panel |= _lettering(axes)
            if not marks or self._noted.get(axes) == content:
                continue
            self._noted[axes] = content
            line = self._lines[axes]
            self.outputs.add(
                "drawn", "plot", dumps(panel | self._picture(axes)), line=line, system="matplotlib"
            )
            titles = [axes.get_title(), *(each.get_text() for each in axes.figure.texts)]
            self.outputs.add("said", "title", text="\n".join(titles), line=line, is_title=True)

    def _picture(self, axes: Any) -> dict[str, bytes]:
        if not self.pictures:
            return {}
        self._is_busy = True
        try:
            picture = io.BytesIO()
            axes.figure.savefig(picture, format="png", dpi=100)
        finally:
            self._is_busy = False
        return {"picture": picture.getvalue()}

    def _marks_on(self, axes: Any) -> Iterator[Marks]:
        artists = [*axes.lines, *axes.collections, *axes.patches, *axes.images]
        bars = []
        for artist in artists:
            if artist in self._in_boxes or not artist.get_visible() or _is_clear(artist):
                continue
            if isinstance(artist, patches.Rectangle):
                bars.append(artist)
            elif artist in axes.lines:
                yield from _line(artist, axes)
            else:
                yield from _shapes(artist)
        for text in axes.texts:
            x, y = text.xy if hasattr(text, "xy") else text.get_unitless_position()
            if getattr(text, "xycoords", text.get_transform()) in ("data", axes.transData):
                place = _marks("text", x=[axes.convert_xunits(x)], y=[axes.convert_yunits(y)])
                yield place | {"label": [text.get_text()]}
        if bars:
            xmin, ymin, xmax, ymax = np.transpose([bar.get_bbox().extents for bar in bars])
            fills = {"fill": [_colours(bar)[0] for bar in bars]}
            yield _marks("bars", xmin=xmin, xmax=xmax, ymin=ymin, ymax=ymax) | fills


def _wrap(
    holder: type,
    name: str,
    before: Callable[..., None] | None = None,
    after: Callable[..., None] | None = None,
) -> None:
    method = getattr(holder, name)

    @functools.wraps(method)
    def wrapped(target: object, *arguments: Any, **keywords: Any) -> Any:
        if before:
            before(target)
        result = method(target, *arguments, **keywords)
        if after:
            after(target, result, arguments, keywords)
        return result

    setattr(holder, name, wrapped)


def _axis(axes: Any, name: str) -> Any:
    return getattr(axes, f"{name}axis")


def _is_clear(artist: Any) -> bool:
    return bool(np.all(artist.get_alpha() == 0))


def _marks(kind: str, **columns: Any) -> Marks:
    filled = {
        name: np.ma.filled(np.ma.asarray(cells, float), np.nan) for name, cells in columns.items()
    }
    return {"kind": kind} | filled


def _line(line: Any, axes: Any) -> Iterator[Marks]:
    x, y = line.get_xydata().T
    if hasattr(line, "_slope"):  # from axline
        (x0, y0), other = line._xy1, line._xy2
        slope = line._slope if other is None else (other[1] - y0) / (other[0] - x0)
        yield _marks("rules", intercept=[y0 - slope * x0], slope=[slope])
    elif line.get_transform() == axes.get_yaxis_transform("grid"):
        yield _marks("rules", intercept=y[:1], slope=[0])
    elif line.get_transform() == axes.get_xaxis_transform("grid"):
        yield _marks("rules", intercept=x[:1], slope=[math.inf])
    elif len(x):
        if line.get_marker() not in (None, "None", "none", "", " ", "_", "|"):
            yield _marks("points", x=x, y=y) | {"colour": _colours(line)}
        if line.get_linestyle() not in ("None", "none", "", " "):
            x, y = line.get_path().vertices.T
            yield _marks("line", x=x, y=y) | {"colour": _colours(line)}


def _shapes(artist: Any) -> Iterator[Marks]:
    if isinstance(artist, collections.PathCollection):
        x, y = np.ma.asarray(artist.get_offsets()).T
        if len(x):
            yield _marks("points", x=x, y=y) | {"colour": _colours(artist)}
    elif isinstance(artist, collections.LineCollection | collections.PolyCollection):
        kind = "line" if isinstance(artist, collections.LineCollection) else "area"
        for path in artist.get_paths():
            x, y = np.asarray(path.vertices).T
            yield _marks(kind, x=x, y=y)
    elif isinstance(artist, patches.Polygon):
        yield _marks("area", x=artist.get_xy()[:, 0], y=artist.get_xy()[:, 1])
    else:
        yield {"kind": "other"}


def _colours(artist: Any) -> Any:
    """Each colour as one whole number, whatever its opacity."""
    if isinstance(artist, collections.Collection):
        artist.update_scalarmappable()
        given = artist.get_facecolor() if len(artist.get_facecolor()) else artist.get_edgecolor()
    else:
        given = artist.get_color() if hasattr(artist, "get_color") else artist.get_facecolor()
    return (colors.to_rgba_array(given)[:, :3] * 255).round().astype(int) @ [65536, 256, 1]


def _lettering(axes: Any) -> Marks:
    """What tells a reader how to take the marks."""
    fields = {"title": axes.get_title(), "legend": {}}
    for name in "xy":
        fields[f"{name}_title"] = _axis(axes, name).get_label_text()
        fields[f"{name}_range"] = [float(end) for end in getattr(axes, f"get_{name}lim")()]
    legend = axes.get_legend()
    if legend is not None:
        for text, handle in zip(legend.get_texts(), legend.legend_handles, strict=False):
            if handle is not None and len(_colours(handle)):
                fields["legend"][text.get_text()] = str(_colours(handle)[0])
    return fields


def _levels(axis: Any) -> dict[str, float]:
    """Where each of the names along an axis stands, if it has names in place of a scale."""
    if type(axis.get_major_locator()).__name__ not in ("FixedLocator", "StrCategoryLocator"):
        return {}
    positions = axis.get_majorticklocs()
    labels = axis.get_major_formatter().format_ticks(positions)
    return {str(label): float(at) for label, at in zip(labels, positions, strict=False) if label}
