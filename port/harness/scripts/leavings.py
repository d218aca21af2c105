"""What a script leaves behind, told alike for R and for Python."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from port.harness.comparison.plots.drawing import Component, Drawing
from port.harness.documents import Document
from port.harness.values.attributes import LEFT_OUT, r_attributes, strings


class Call(NamedTuple):
    """What one call of a function assigned."""

    variables: dict[str, Any]
    precision: float = 0.0


@dataclass
class Leavings:
    """One side's variables, plots and files."""

    document: Document
    names: list[str]
    """All its global names, in the order in which they were first assigned."""
    variables: dict[str, Any]
    """Those that hold data."""
    counters: set[str]
    subscripts: set[str]
    plots: list[Drawing]
    other_plots: list[str]
    """Where it draws by other means than ggplot2 or plotnine."""
    files: dict[str, str | None] = field(default_factory=dict)
    """What it wrote, with the text of each table."""
    uncrossable: list[str] = field(default_factory=list)
    last_lines: dict[str, int] = field(default_factory=dict)
    """The end of the top-level statement that last changed each variable."""
    precisions: dict[str, float] = field(default_factory=dict)
    """For R: how exact each variable is that comes from an iteration, such as `glm` or `optim`."""
    kind_code: int = 0
    """For R: the first entry of `.Random.seed`."""
    constants: set[str] = field(default_factory=set)
    """For Python: the variables whose values are written out in the script."""
    main: str = ""
    """For R: the name of its main function."""
    in_main: list[str] = field(default_factory=list)
    """The variables that belong to its `main()`."""
    inner: dict[str, str] = field(default_factory=dict)
    """The names that its functions assign, each with its function's."""
    calls: dict[str, list[Call]] = field(default_factory=dict)
    """Those of each function that is called for its effects, unless it was called often."""

    def place_of(self, name: str) -> tuple[int, int]:
        """A key that sorts variables by when they were finished. Those of `main()` come last."""
        is_in_main = name in self.in_main and name in self.names
        return self.last_lines.get(name, 0), self.names.index(name) if is_in_main else 0

    @classmethod
    def from_r(cls, document: Document, left: dict[str, Any]) -> Self:
        """Read what session/script.R returns."""
        plots = [Drawing.from_r(each) for each in left["plots"]]
        for plot in plots:
            last_line = plot.line or 0
            for component in [plot, *plot.components]:
                component.line = _line_of(component, document, last_line)
        return cls(
            document,
            list(left["names"]),
            dict(left["variables"]),
            set(left["counters"]),
            set(left["subscripts"]),
            plots,
            [f"the base graphics at {document.path.name}:{line}" for line in left["base.plots"]],
            dict(left["files"]),
            strings(r_attributes(left["variables"]), LEFT_OUT),
            dict(left["lines"]),
            dict(left["precisions"]),
            left["kind.code"],
            main=left["main"],
            in_main=list(left["in.main"]),
            inner=dict(left["inner"]),
            calls={
                function: [Call(dict(each["variables"]), each["precision"]) for each in calls]
                for function, calls in dict(left["calls"]).items()
            },
        )


def _line_of(component: Component, document: Document, last_line: int) -> int | None:
    """The last place, up to the end of a plot's statement, that has a component's call."""
    function = re.match(r"(?:\w+::)?([\w.]*)", component.call)
    code = "\n".join(document.code.split("\n")[:last_line])
    code = re.sub(r"(?m)^\s*#.*", lambda comment: "\n" * comment[0].count("\n"), code)
    if not function or not function[1]:
        return None
    starts = [found.start() for found in re.finditer(rf"\b{re.escape(function[1])}", code)]
    call = _squeezed(component.call.rpartition("::")[2] if "::" in function[0] else component.call)
    exact = [start for start in starts if _squeezed(code[start : start + 2000]).startswith(call)]
    return code.count("\n", 0, (exact or starts)[-1]) + 1 if starts else None


def _squeezed(code: str) -> str:
    return re.sub(r"\s", "", code).replace("'", '"')
