"""Short programs that reproduce a run. Each leaves the trace in `trace`. No text of the user's goes into them."""

import textwrap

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
"""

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
  epoch, x.old = path[epoch, 1], y.old = path[epoch, 2], x.new = path[epoch + 1, 1], y.new = path[epoch + 1, 2],
  error.old = error[epoch], error.new = error[epoch + 1], even.odd = c("EVEN", "ODD")[epoch %% 2 + 1]
)
print(tail(trace))
"""


def python_code(run: Run) -> str:
    epochs = len(run.trace)
    if run.method == "newton":
        lines = ["trace = port.as_trace(A, y, port.newton(A, y, start=start).path)"]
    elif run.method == "minibatch":
        options = f"batch_size={run.batch_size}, rng=port.RRandom({SEED}), start=start"
        call = f"path = port.minibatch_descent(A, y, {run.step!r} / 2, {epochs}, {options}).path"
        caught = 'path = [start, *stop.trace[["x_new", "y_new"]].to_numpy()]'
        lines = [
            *_tried(call, caught, run.step > run.step_limit),
            "trace = port.as_trace(A, y, path)",
        ]
    else:
        short = bool(run.errors[-1] > run.tolerance)
        cap = f", max_epochs={epochs}" * short
        call = f"trace = port.grad_desc(A, y, {run.step!r}, {run.tolerance!r}, start{cap})"
        lines = _tried(call, "trace = stop.trace", short)
    return PYTHON.format(descent="\n".join(lines), **_data(run, "="))


def r_code(run: Run) -> str:
    batches = f"split(sample(length(y)), (seq_along(y) - 1) %/% {run.batch_size})"
    steps = {
        "batch": f"w <- w - {run.step!r} * g(w)",
        "newton": "w <- w - solve(crossprod(A), g(w), tol = 0)",
        "minibatch": f"for (rows in {batches}) w <- w - {run.step!r} * g(w, rows)",
    }
    seeding = f"set.seed({SEED})\n" * (run.method == "minibatch")
    return R.format(
        epochs=len(run.trace), seeding=seeding, step=steps[run.method], **_data(run, "<-")
    )


def _data(run: Run, becomes: str) -> dict[str, str]:
    line = run.line
    x_mean, x_sd, y_mean, y_sd = map(float, line.units)
    scaled = f"x {becomes} (x - {x_mean!r}) / {x_sd!r}  # standardise\ny {becomes} (y - {y_mean!r}) / {y_sd!r}\n"
    numbers = {"x": _numbers(line.x), "y": _numbers(line.y), "start": _numbers(run.start)}
    return numbers | {"standardising": scaled * line.standardised}


def _tried(statement: str, instead: str, fails: bool) -> list[str]:
    return (
        ["try:", f"    {statement}", "except port.ConvergenceError as stop:", f"    {instead}"]
        if fails
        else [statement]
    )


def _numbers(values: Floats) -> str:
    listed = ", ".join(map(repr, values.tolist()))
    return (
        listed
        if len(listed) < 80
        else "\n"
        + textwrap.indent(textwrap.fill(listed, 96, break_on_hyphens=False), "    ")
        + "\n"
    )
