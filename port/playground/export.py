"""Short programs that reproduce a run. Each leaves the trace in `trace`. No text of the user's goes into them."""

import textwrap

from port.base.checks import Floats
from port.playground.run import SEED, Run


def python_code(run: Run) -> str:
    line, epochs = run.line, len(run.trace)
    lines = [
        "import numpy as np",
        "import port",
        "",
        f"x = np.array([{_numbers(line.x)}])",
        f"y = np.array([{_numbers(line.y)}])",
    ]
    if line.standardised:
        lines += [f"{name} = ({name} - {mean!r}) / {sd!r}  # standardise" for name, mean, sd in _units(run)]
    lines += ["A = np.column_stack([np.ones(len(x)), x])", f"start = {run.start.tolist()}", ""]
    if run.method == "newton":
        lines.append("trace = port.as_trace(A, y, port.newton(A, y, start=start).path)")
    elif run.method == "minibatch":
        call = f"port.minibatch_descent(A, y, {run.step!r} / 2, {epochs}, batch_size={run.batch_size}, rng=port.RRandom({SEED}), start=start)"
        caught = "path = [start, *stop.trace[['x_new', 'y_new']].to_numpy()]"
        lines += [
            *_tried(f"path = {call}.path", caught, run.step > run.step_limit),
            "trace = port.as_trace(A, y, path)",
        ]
    else:
        short = bool(run.errors[-1] > run.tolerance)
        call = f"trace = port.grad_desc(A, y, {run.step!r}, {run.tolerance!r}, start{f', max_epochs={epochs}' * short})"
        lines += _tried(call, "trace = stop.trace", short)
    return "\n".join([*lines, "print(trace)", ""])


def r_code(run: Run) -> str:
    line = run.line
    lines = [f"x <- c({_numbers(line.x)})", f"y <- c({_numbers(line.y)})"]
    if line.standardised:
        lines += [f"{name} <- ({name} - {mean!r}) / {sd!r}  # standardise" for name, mean, sd in _units(run)]
    steps = {
        "batch": [f"  w <- w - {run.step!r} * g(w)"],
        "newton": ["  w <- w - solve(crossprod(A), g(w), tol = 0)"],
        "minibatch": [
            f"  for (rows in split(sample(length(y)), (seq_along(y) - 1) %/% {run.batch_size})) w <- w - {run.step!r} * g(w, rows)"
        ],
    }
    lines += [
        "A <- cbind(1, x, deparse.level = 0)",
        "g <- function(w, rows = TRUE) drop(crossprod(A[rows, , drop = FALSE], A[rows, , drop = FALSE] %*% w - y[rows]))",
        f"w <- c({_numbers(run.start)})",
        f"epoch <- seq_len({len(run.trace)})",
        *[f"set.seed({SEED})"] * (run.method == "minibatch"),
        "",
        "path <- matrix(w, length(epoch) + 1, 2, byrow = TRUE)",
        "for (k in epoch) {",
        *steps[run.method],
        "  path[k + 1, ] <- w",
        "}",
        'error <- apply(path, 1, function(w) norm(cbind(g(w)), "F"))',
        "trace <- data.frame(",
        "  epoch, x.old = path[epoch, 1], y.old = path[epoch, 2], x.new = path[epoch + 1, 1], y.new = path[epoch + 1, 2],",
        '  error.old = error[epoch], error.new = error[epoch + 1], even.odd = c("EVEN", "ODD")[epoch %% 2 + 1]',
        ")",
        "print(tail(trace))",
    ]
    return "\n".join([*lines, ""])


def _units(run: Run) -> list[tuple[str, float, float]]:
    x_mean, x_sd, y_mean, y_sd = map(float, run.line.units)
    return [("x", x_mean, x_sd), ("y", y_mean, y_sd)]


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
        else "\n" + textwrap.indent(textwrap.fill(listed, 96, break_on_hyphens=False), "    ") + "\n"
    )
