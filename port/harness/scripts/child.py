"""The process that runs a Python script. It loads none of the harness until the script has run."""

import ast
import linecache
import pickle
import sys
import traceback
import warnings
from pathlib import Path
from typing import Any

from port.harness.documents import Document
from port.harness.running import processes, workspace
from port.harness.scripts import running, script_functions


def main() -> None:
    """Do the job in the file that the command line names."""
    task, document, script, base, answer, options = pickle.loads(Path(sys.argv[1]).read_bytes())
    processes.follow_parent()
    warnings.simplefilter("ignore")
    file = str(document.path)
    linecache.cache[file] = (len(document.code), None, document.code.splitlines(True), file)
    found = {"run": run, "locate": locate}[task](document, script, base, options)
    answer.write_bytes(pickle.dumps(found))


def run(document: Document, script: Path, base: Path, options: dict[str, Any]) -> Any:
    """Return the script's leavings, or else the words for its error."""
    recorders: list[Any] = []

    def show(value: object) -> None:
        for recorder in recorders:
            recorder.note(value)

    def record_plots() -> None:
        from port.harness.python.worker.plotnine_plots import PlotLog

        recorders.append(PlotLog(str(document.path), tree, pictures=options["pictures"]))

    try:
        tree = ast.parse(document.code, document.path)
        namespace = running.fresh_namespace(script, show)
        running.after_import("plotnine", record_plots)
        running.confine(base)
        frames = script_functions.Frames(tree)
        namespace[script_functions.KEEPING] = frames.keep
        tree = running.showing_values(tree, document.code)
        running.execute(compile(tree, document.path, "exec"), namespace)
    except Exception as problem:
        return _failure(problem, document)

    from port.harness.scripts import hiding, variables
    from port.harness.scripts.leavings import Call, Leavings

    def as_data(values: dict[str, Any]) -> dict[str, Any]:
        data = {}
        for name, value in values.items():
            if variables.is_data(value):
                data[name] = variables.portable(value, options["registered"])
            if isinstance(data.get(name), str):
                data[name] = workspace.without_base(data[name], base, document.path)
        return data

    calls = frames.calls()
    of_main = calls.get(frames.main, [])
    in_main = {}
    if len(of_main) == 1:
        in_main = {name: value for name, value in of_main[0].items() if name not in namespace}
    everything = namespace | in_main
    named = {name: value for name, value in everything.items() if not name.startswith("_")}
    for function, frames_of_calls in calls.items():
        statements = script_functions.own_statements(frames.watched[function])
        for counter in variables.loop_counters(statements):
            for frame in frames_of_calls:
                frame.pop(counter, None)
    plots = [plot for recorder in recorders for plot in recorder.drawings(named)]
    counters = variables.loop_counters(script_functions.script_statements(tree))
    subscripts = variables.subscripts(tree)
    return Leavings(
        document,
        list(named),
        as_data(named),
        counters,
        subscripts,
        plots,
        _other_plots(tree),
        last_lines=variables.last_lines(tree) | dict.fromkeys(in_main, sys.maxsize),
        inner=hiding.inner_variables(tree, script.parent),
        constants=variables.constants(tree),
        in_main=list(in_main),
        calls={name: [Call(as_data(each)) for each in calls[name]] for name in calls},
    )


def locate(document: Document, script: Path, base: Path, options: dict[str, Any]) -> Any:
    """Return where the script parts from its R, or why no line is named."""

    def mute_plots() -> None:
        from port.harness.python.worker.plotnine_plots import mute

        mute()

    from port.harness.r.process import start_early

    start_early()
    running.after_import("plotnine", mute_plots)
    from port.harness.scripts import locating

    return locating.departure(document, script, base, **options)


def _failure(problem: Exception, document: Document) -> str:
    line = getattr(problem, "lineno", None)
    for frame in traceback.extract_tb((problem.__cause__ or problem).__traceback__):
        if frame.filename == str(document.path):
            line = frame.lineno
    place = document.place(line) if line else document.path.name
    return f"Python stopped: {place}: {type(problem).__name__}: {problem}"


def _other_plots(tree: ast.Module) -> list[str]:
    imported = [node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)]
    text = " ".join(map(ast.unparse, imported))
    return [f"Python's plots by {name}" for name in ("pyplot", "seaborn", "plotly") if name in text]
