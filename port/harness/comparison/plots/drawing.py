"""What a plot draws, told alike for ggplot2 and plotnine."""

import re
from dataclasses import dataclass, field
from typing import Any, Self

import pandas as pd

from port.harness.comparison.labels import spell


@dataclass(kw_only=True)
class Component:
    """Something that is added to a plot."""

    line: int | None = None
    """Where the script adds it."""
    call: str = ""
    """For R, which keeps no lines: the code to look for."""


@dataclass(kw_only=True)
class Layer(Component):
    """One layer, once its statistic and its position have been applied."""

    geom: str
    stat: str
    position: str
    data: pd.DataFrame
    """Positions, PANEL, group, colour, fill and label. The column mapped.colour, and the like,
    holds the data's own values, from before a palette was applied."""
    mapping: dict[str, str]
    inherited: list[str]
    """The aesthetics that are mapped for the whole plot."""
    constants: list[str]
    """The aesthetics that the script sets."""
    options: dict[str, object]
    """Those that change what is drawn without changing the data, such as a step's direction."""

    jittered: list[str] = field(default_factory=list)
    """The axes along which its marks are moved at random."""

    @property
    def title(self) -> str:
        """Such as geom_point."""
        function = self.call.partition("(")[0]
        return function if function.startswith(("geom_", "stat_")) else f"geom_{self.geom}"


@dataclass(kw_only=True)
class Axis(Component):
    """The scale of x or of y."""

    transform: str
    levels: list[str] = field(default_factory=list)
    limits: list[float] = field(default_factory=list)
    is_limited: bool = False
    labels: list[str] = field(default_factory=list)
    """What the script calls the levels, if it renames them."""
    ticks: dict[str, float] | None = None
    """Where the script puts each label of its own along a scale of numbers."""


@dataclass(kw_only=True)
class Palette(Component):
    """The scale of colour or of fill."""

    is_chosen: bool
    transform: str | None = None
    ends: list[str] | None = None
    """The first and last colours of a gradient."""
    span: list[float] | None = None
    """The values at a gradient's limits, and then where in the gradient they fall."""
    middle: str | None = None
    """The colour between the two arms of a diverging gradient."""
    is_binned: bool = False
    labels: list[str] = field(default_factory=list)


@dataclass(kw_only=True)
class Facets(Component):
    """The panels."""

    kind: str
    labels: list[list[str]]
    rows: int
    columns: int
    is_arranged: bool
    """Whether the script, and not the library, chose the rows and columns."""
    x_scales: int
    y_scales: int
    places: list[list[int]] = field(default_factory=list)
    """Each panel's row and column."""
    titles: list[str] = field(default_factory=list)
    """What the panels are called, if the script names them."""


@dataclass(kw_only=True)
class Coordinates(Component):
    """The coordinate system, and any limits that it zooms to."""

    kind: str
    limits: dict[str, list[float]]
    ratio: float | None = None
    transforms: dict[str, str] = field(default_factory=dict)
    reversed: list[str] = field(default_factory=list)


@dataclass(kw_only=True)
class Drawing(Component):
    """One plot. Its own line is that of `ggplot(`."""

    title: str = ""
    layers: list[Layer] = field(default_factory=list)
    axes: dict[str, Axis] = field(default_factory=dict)
    palettes: dict[str, Palette] = field(default_factory=dict)
    facets: Facets | None = None
    coordinates: Coordinates | None = None
    uncompared: list[str] = field(default_factory=list)
    """What the script sets that cannot be compared."""
    problem: str = ""
    """Why it could not be built, if it could not."""
    picture: bytes | None = None

    @classmethod
    def of(cls, fields: dict[str, Any]) -> Self:
        """The drawing that a worker has described."""
        plot = cls(call="ggplot(", **fields)
        if plot.problem:
            return plot
        plot.layers = [
            Layer(**each | {"mapping": dict(each["mapping"])}) for each in fields["layers"]
        ]
        plot.axes = {name: Axis(**each) for name, each in fields["axes"].items() if each}
        plot.palettes = {name: Palette(**each) for name, each in fields["palettes"].items() if each}
        plot.facets = Facets(**fields["facets"])
        plot.coordinates = Coordinates(**fields["coordinates"])
        plot.facets.labels = [list(map(spell, labels)) for labels in plot.facets.labels]
        for axis in plot.axes.values():
            axis.levels = list(map(spell, axis.levels))
        for layer in plot.layers:
            for name, column in layer.data.items():
                if column.dtype == object:
                    layer.data[name] = column.map(spell)
        return plot

    @property
    def components(self) -> list[Component]:
        """All that was added to it."""
        scales = [*self.axes.values(), *self.palettes.values()]
        return [*self.layers, *scales, *filter(None, [self.facets, self.coordinates])]

    def find_lines(self, code: str, last_line: int) -> None:
        """R keeps no lines. Take the last place, up to its statement's end, that has each call."""
        code = "\n".join(code.split("\n")[:last_line])
        code = re.sub(r"(?m)^\s*#.*", lambda comment: "\n" * comment[0].count("\n"), code)
        for component in [self, *self.components]:
            component.line = _line_of(component.call, code)


def _line_of(call: str, code: str) -> int | None:
    function = re.match(r"(?:\w+::)?([\w.]*)", call)
    if not function or not function[1]:
        return None
    starts = [found.start() for found in re.finditer(rf"\b{re.escape(function[1])}", code)]
    call = _squeezed(call.rpartition("::")[2] if "::" in function[0] else call)
    exact = [start for start in starts if _squeezed(code[start : start + 2000]).startswith(call)]
    return code.count("\n", 0, (exact or starts)[-1]) + 1 if starts else None


def _squeezed(code: str) -> str:
    return re.sub(r"\s", "", code).replace("'", '"')
