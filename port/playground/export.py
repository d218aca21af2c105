"""A run to take away: its trace, and short programs that leave the same in a variable `trace`.

No text of the user's goes into the programs.
"""

import textwrap
from collections.abc import Callable

from port.numerics.checks import Floats
from port.playground.run import SEED, Run

PYTHON = """\
import numpy as np
import port

x = np.array([{x}])
y = np.array([{y}])
{standardising}A = np.column_stack([np.ones(len(x)), x])
start = [{start}]

{descent}
print(trace)
{ending}"""

R = """\
x <- c({x})
y <- c({y})
{standardising}A <- cbind(1, x, deparse.level = 0)
g <- function(w, rows = TRUE) drop(crossprod(A[rows, , drop = FALSE], A[rows, ] %*% w - y[rows]))
w <- c({start})
epoch <- seq_len({epochs})
{seeding}
path <- matrix(w, length(epoch) + 1, 2, byrow = TRUE)
for (k in epoch) {{
  {step}
  path[k + 1, ] <- w
}}
error <- apply(path, 1, function(w) norm(cbind(g(w)), "F"))
trace <- data.frame(
  epoch,
  x.old = path[epoch, 1], y.old = path[epoch, 2],
  x.new = path[epoch + 1, 1], y.new = path[epoch + 1, 2],
  error.old = error[epoch], error.new = error[epoch + 1],
  even.odd = c("EVEN", "ODD")[epoch %% 2 + 1]
)
print(tail(trace))
{ending}"""


def trace_csv(run: Run) -> str:
    """The trace as a table."""
    return run.line.for_export(run.trace).to_csv(index=False)


def python_code(run: Run) -> str:
    """A program that uses the port."""
    epochs = len(run.trace)
    if run.method == "newton":
        lines = ["trace = port.as_trace(A, y, port.newton(A, y, start=start).path)"]
    elif run.method == "minibatch":
        options = f"batch_size={run.batch_size}, rng=port.RRandom({SEED}), start=start"
        lines = [f"path = port.minibatch_descent(A, y, {run.step!r} / 2, {epochs}, {options}).path"]
        if run.step > run.step_limit:
            lines = _catching(
                lines[0], 'path = [start, *stop.trace[["x_new", "y_new"]].to_numpy()]'
            )
        lines.append("trace = port.as_trace(A, y, path)")
    else:
        arguments = f"A, y, {run.step!r}, {run.tolerance!r}, start"
        lines = [f"trace = port.grad_desc({arguments})"]
        if run.errors[-1] > run.tolerance:
            capped = f"trace = port.grad_desc({arguments}, max_epochs={epochs})"
            lines = _catching(capped, "trace = stop.trace")
    return PYTHON.format(descent="\n".join(lines), **_data(run, "="))


def r_code(run: Run) -> str:
    """A program that needs only base R."""
    batches = f"split(sample(length(y)), (seq_along(y) - 1) %/% {run.batch_size})"
    steps = {
        "batch": f"w <- w - {run.step!r} * g(w)",
        "newton": "w <- w - solve(crossprod(A), g(w), tol = 0)",
        "minibatch": f"for (rows in {batches}) w <- w - {run.step!r} * g(w, rows)",
    }
    seeding = f"set.seed({SEED})\n" if run.method == "minibatch" else ""
    return R.format(
        epochs=len(run.trace), seeding=seeding, step=steps[run.method], **_data(run, "<-")
    )


EXPORTS: dict[str, Callable[[Run], str]] = {
    "trace.csv": trace_csv,
    "descent.py": python_code,
    "descent.R": r_code,
}


def _data(run: Run, assign: str) -> dict[str, str]:
    """The parts that both programs spell alike, but for their sign of assignment."""
    line = run.line
    standardising = ""
    ending = ""
    if line.standardised:
        scaling = line.scaling
        standardising = (
            f"x {assign} (x - {scaling.centre[1]}) / {scaling.scale[1]}  # standardise\n"
            f"y {assign} (y - {scaling.response_centre}) / {scaling.response_scale}\n"
        )
        first, second = ("w[0]", "w[1]") if assign == "=" else ("w[1]", "w[2]")
        ending = (
            "\n# The last line, in the data's own units.\n"
            + ('w = [start, *trace[["x_new", "y_new"]].to_numpy()][-1]\n' if assign == "=" else "")
            + f"slope {assign} {second} * {scaling.response_scale} / {scaling.scale[1]}\n"
            f"intercept {assign} {scaling.response_centre} + {first} * {scaling.response_scale}"
            f" - slope * {scaling.centre[1]}\n"
            + ("print" if assign == "=" else "cat")
            + '("intercept", intercept, "slope", slope)\n'
        )
    return {
        "ending": ending,
        "x": _numbers(line.x),
        "y": _numbers(line.y),
        "start": _numbers(run.start),
        "standardising": standardising,
    }


def _catching(statement: str, instead: str) -> list[str]:
    return ["try:", f"    {statement}", "except port.ConvergenceError as stop:", f"    {instead}"]


def _numbers(values: Floats) -> str:
    listed = ", ".join(map(repr, values.tolist()))
    if len(listed) < 80:
        return listed
    wrapped = textwrap.fill(listed, 96, break_on_hyphens=False)
    return "\n" + textwrap.indent(wrapped, "    ") + "\n"
