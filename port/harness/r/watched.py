"""Run an R function under watch.R, and fetch what it did."""

import contextlib
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from port.harness.errors import RError
from port.harness.names import same_name
from port.harness.r import instrument, syntax
from port.harness.r.caller import Request
from port.harness.r.preloading import Preload
from port.harness.r.session import RSession
from port.harness.running.workspace import Workspace
from port.harness.tracing import limits
from port.harness.tracing.limits import Zoom
from port.harness.tracing.log import Event, Log
from port.harness.tracing.samplers import DRAW_NAMES, OTHER_SAMPLERS
from port.harness.tracing.sites import Site, SiteKind, Sites
from port.harness.tracing.snapshots import NamedNumbers, Value
from port.harness.values.kinds import to_r
from port.harness.values.wire import Node

WATCH_R = Path(__file__).with_name("watch.R").read_text(encoding="utf-8")
PARSE = """
table <- utils::getParseData(parse(text = text, keep.source = TRUE, encoding = "UTF-8"))
is.cut <- table$token == "STR_CONST" & startsWith(table$text, "[")
table$text[is.cut] <- utils::getParseText(table, table$id[is.cut])
list2DF(table[c("id", "parent", "token", "text", "line1", "line2")])
"""
LIMITS = {
    "stretch.events": limits.STRETCH_EVENTS,
    "stretch.cells": limits.STRETCH_CELLS,
    "always.kept": limits.ALWAYS_KEPT,
    "sample.every": limits.SAMPLE_EVERY,
    "most.events": limits.MOST_EVENTS,
    "most.cells": limits.MOST_CELLS,
    "piece.cells": limits.PIECE_CELLS,
    "progress.every": limits.PROGRESS_EVERY,
}
MOST_FIELDS = 50


class Watchable(Protocol):
    """An R function with its arguments, or an R script."""

    @property
    def sources(self) -> dict[str, str]:
        """The code of each of the user's files."""

    @property
    def preload(self) -> Preload:
        """What may be loaded ahead."""

    def load(self, r: RSession, rewritten: Mapping[str, str], /) -> None:
        """Get ready to run, with this code in place of the files' own."""

    def call(self, r: RSession, /) -> object:
        """Run, and return the result."""


class WatchedRun(NamedTuple):
    """What R did, and its result."""

    log: Log
    result: object


class WatchedR:
    """The user's R files, rewritten, and the call to make. Its session is confined to `space`."""

    def __init__(self, session: RSession, space: Workspace, original: Watchable) -> None:
        self.session = session
        self.space = space
        self.original = original
        self.sources = original.sources
        self._sites = Sites()
        self._rewritten: dict[str, str] = {}

    def rewrite(self) -> None:
        """Have R parse the files, and rewrite them. This comes before any run."""
        self.session.reset()
        for file, source in self.sources.items():
            if re.search(r"^\s*[^#\s]", source, re.MULTILINE):
                whole = syntax.tree(self.session.eval(PARSE, text=source))
                self._rewritten[file] = instrument.instrument(file, source, whole, self._sites)

    def run(self, zoom: Zoom, progress: Callable[[int], None]) -> WatchedRun:
        """Make the call, with the user's files watched."""

        def hear(text: str) -> None:
            for count in re.findall(r"\x01([\d.e+]+)\n", text):
                progress(int(float(count)))

        self._start(zoom, [])
        with self.session.listening(hear):
            result = self._call()
        events = _events(self._report(), self._sites.all)
        log = Log(self._sites.all, events)
        _add_fields(log)
        return WatchedRun(log, result)

    def probe(self, events: Sequence[Event]) -> list[dict[str, Value]]:
        """Run again as far as these events, and evaluate each piece of their statements."""
        self._start(Zoom(), events)
        with self.session.listening(lambda _: None), contextlib.suppress(RError):
            self._call()  # the last probe stops it
        probed = self._report()["probed"]
        found = dict(zip(_names(probed), probed.values, strict=False))
        pieces = []
        for number, event in enumerate(events, start=1):
            values = map(_value, found[str(number)].values) if str(number) in found else []
            pieces.append(dict(zip(event.site.pieces, values, strict=False)))
        return pieces

    def _call(self) -> object:
        self.original.load(self.session, self._rewritten)
        return self.original.call(self.session)

    def _start(self, zoom: Zoom, probes: Sequence[Event]) -> None:
        arguments = {
            "groups": np.array([site.group + 1 for site in self._sites.all], np.int32),
            "are.in.functions": np.array([bool(site.context.scope) for site in self._sites.all]),
            "samplers": OTHER_SAMPLERS,
            "limits": LIMITS | ({"stretch.events": 0, "most.events": -1} if probes else {}),
            "zoom": {"group": zoom.group + 1, "run": zoom.run},
            "probes": {
                "site": np.array([event.site.number + 1 for event in probes], np.int32),
                "run": np.array([event.run for event in probes], np.int32),
                "pieces": [np.array(list(event.site.pieces), "U") for event in probes],
            },
        }
        self.session.reset()
        for file, code in self._rewritten.items():
            self.space.replace(Path(file), code)
        start = f"do.call(local({{\n{WATCH_R}\n}}, new.env(parent = baseenv())), arguments)"
        self.session.eval(start, arguments=arguments)

    def _report(self) -> dict[str, Node]:
        report = self.session.answer(Request("eval", ".watch.report()", to_r({})))
        return dict(zip(_names(report), report.values, strict=True))


def _names(node: Node) -> list[str]:
    names = node.attributes.get("names")
    return [] if names is None else [str(name or "") for name in names.values]


def _events(report: dict[str, Node], sites: list[Site]) -> list[Event]:
    cells = report["cells"].values
    lengths = report["lengths"].values.tolist()
    shapes = zip(lengths, report["columns"].values.tolist(), strict=True)
    others = iter(report["others"].values)
    rows = report["numbers"].values.reshape(-1, 3 + len(DRAW_NAMES)).astype(np.int64).tolist()
    events = []
    start = 0
    for (site, time, run, *draws), is_bare in zip(rows, report["is.bare"].values, strict=True):
        if is_bare:
            length, columns = next(shapes)
            value = _numbers(cells[start : start + length], (-1, int(columns)))
            start += length
        else:
            value = _value(next(others))
        events.append(
            Event(sites[site - 1], time, run, value, None if -1 in draws else tuple(draws))
        )
    return sorted(events, key=lambda event: event.time)


def _numbers(cells: np.ndarray, shape: Sequence[int]) -> Value:
    if len(cells) == 1:
        return float(cells[0])
    if len(cells) == 0 or len(shape) < 2 or shape[1:] == (1,):
        return cells
    return cells.reshape(shape, order="F")


def _value(node: Node) -> Value:
    """A named vector becomes named parts, since a port may hold it as a dict."""
    names = [same_name(name) for name in _names(node)]
    are_named = bool(names) and "" not in names and len(set(names)) == len(names)
    if node.type == "list":
        parts = [_value(part) for part in node.values]
        return dict(zip(names, parts, strict=True)) if are_named else parts
    if node.type == "character":
        return np.asarray(node.values)
    if node.type != "double":
        return None
    if are_named and 1 < len(names) <= MOST_FIELDS and not names[0].isdigit():
        return NamedNumbers(zip(names, node.values.tolist(), strict=True))
    dim = node.attributes.get("dim")
    return _numbers(node.values, () if dim is None else tuple(dim.values.tolist()))


def _add_fields(log: Log) -> None:
    """Give each field that a statement names a site of its own, for a port that sets it apart."""
    field_sites: dict[tuple[Site, str], Site] = {}
    for event in log.events:
        if not isinstance(event.value, dict) or event.site.kind is SiteKind.PARAMETER:
            continue
        for name, value in event.value.items():
            if name not in event.site.fields:
                continue
            if (event.site, name) not in field_sites:
                line, text, expression = event.site.fields[name]
                number = len(log.sites) + len(field_sites)
                field_sites[event.site, name] = replace(
                    event.site,
                    number=number,
                    group=number,
                    kind=SiteKind.FIELD,
                    line=line,
                    text=text,
                    name=name,
                    variable=None,
                    expression=expression,
                )
            site = field_sites[event.site, name]
            inputs = {
                read: event.inputs[read] for read in site.expression.reads if read in event.inputs
            }
            field = replace(event, site=site, value=value, inputs=inputs, whole=event)
            log.runs[site.group][event.run] = field
