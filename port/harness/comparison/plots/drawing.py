"""What a plot draws, told alike for ggplot2 and plotnine."""

from dataclasses import dataclass, field
from typing import Any, Self

import pandas as pd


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


@dataclass(kw_only=True)
class Palette(Component):
    """The scale of colour or of fill."""

    is_chosen: bool
    transform: str | None = None
    ends: list[str] | None = None
    """The first and last colours of a gradient."""
    span: list[float] | None = None
    """The values at a gradient's limits, and then where in the gradient they fall."""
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


@dataclass(kw_only=True)
class Coordinates(Component):
    """The coordinate system, and any limits that it zooms to."""

    kind: str
    limits: dict[str, list[float]]
    ratio: float | None = None


@dataclass(kw_only=True)
class Drawing(Component):
    """One plot. Its own line is that of `ggplot(`."""

    name: str | None = None
    is_drawn: bool = True
    layers: list[Layer] = field(default_factory=list)
    axes: dict[str, Axis] = field(default_factory=dict)
    palettes: dict[str, Palette] = field(default_factory=dict)
    facets: Facets | None = None
    coordinates: Coordinates | None = None
    uncompared: list[str] = field(default_factory=list)
    """What the script sets that cannot be compared."""
    file: str | None = None
    """The name under which it is saved."""
    problem: str = ""
    """Why it could not be built, if it could not."""
    picture: bytes | None = None

    @classmethod
    def from_r(cls, fields: dict[str, Any]) -> Self:
        """The drawing that ggplots.R has described."""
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
        return plot

    @property
    def components(self) -> list[Component]:
        """All that was added to it."""
        scales = [*self.axes.values(), *self.palettes.values()]
        return [*self.layers, *scales, *filter(None, [self.facets, self.coordinates])]
