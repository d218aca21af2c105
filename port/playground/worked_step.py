"""One epoch's arithmetic, written out with its numbers."""

import math

from port.numerics.checks import Floats
from port.playground.run import Run

BATCHES_SHOWN = 4
ROWS_SHOWN = 5


def worked_step(run: Run, epoch: int) -> str:
    """The lines that lead to this epoch's coefficients."""
    if epoch == 0:
        lines = _start(run)
    elif run.method == "minibatch":
        lines = _batches(run, epoch)
    else:
        lines = _whole_step(run, epoch)
    if run.line.standardised:
        lines = ["Here x, y and w are standardised.", *lines, *_in_data_units(run, epoch)]
    return "\n".join(lines)


def _in_data_units(run: Run, epoch: int) -> list[str]:
    scaling = run.line.scaling
    w = run.path[epoch]
    intercept, slope = scaling.to_data_units(w)
    spread = scaling.response_scale
    digits = _digits([scaling.response_centre, w[0] * spread, slope * scaling.centre[1]], intercept)
    mean_y, w0, sd_y, w1, mean_x = (
        _term(each, digits)
        for each in (scaling.response_centre, w[0], spread, slope, scaling.centre[1])
    )
    return [
        "In the data's units, by their means and standard deviations:",
        f"  w1 = {_term(w[1])} × {_term(spread)} / {_term(scaling.scale[1])} = {slope:.6g}",
        f"  w0 = {mean_y} + {w0} × {sd_y} − {w1} × {mean_x} = {intercept:.6g}",
    ]


def _start(run: Run) -> list[str]:
    loss = run.line.loss
    lines = [
        "A is a column of ones beside x, and b is y.",
        f"AᵀA = ({_pair(loss.XtX[0])}, {_pair(loss.XtX[1])})",
        f"Aᵀb = {_pair(loss.Xty)}",
        f"w   = {_pair(run.start)}, the start",
    ]
    if len(run.trace):
        lines += ["", "Press Step to take the first step."]
    return lines


def _batches(run: Run, epoch: int) -> list[str]:
    order = run.shuffles[epoch - 1]
    count = math.ceil(len(order) / run.batch_size)
    w = run.path[epoch - 1]
    lines = [
        f"For each batch: g = AᵀAw − Aᵀb on its rows; w ← w − {run.step:g}·g",
        f"w = {_pair(w)}",
    ]
    for batch in range(min(count, BATCHES_SHOWN)):
        rows = order[batch * run.batch_size : (batch + 1) * run.batch_size]
        A = run.line.A[rows]
        g = A.T @ (A @ w - run.line.b[rows])
        w = w - run.step * g
        numbers = [str(row + 1) for row in rows[:ROWS_SHOWN]]
        if len(rows) > ROWS_SHOWN:
            numbers.append("…")
        lines.append(f"rows {', '.join(numbers)}: g = {_pair(g)}")
        lines.append(f"  w = {_pair(w)}")
    if count > BATCHES_SHOWN:
        lines.append(f"{count - BATCHES_SHOWN:,} more: w = {_pair(run.path[epoch])}")
    return lines


def _whole_step(run: Run, epoch: int) -> list[str]:
    loss = run.line.loss
    old = run.path[epoch - 1]
    new = run.path[epoch]
    g = loss.half_gradient(old)
    lines = ["g = AᵀAw − Aᵀb, half the loss's gradient"]
    for j in range(2):
        digits = _digits([*loss.XtX[j] * old, loss.Xty[j]], g[j])
        products = [f"{_term(loss.XtX[j, k], digits)} × {_term(old[k], digits)}" for k in range(2)]
        lines.append(f"  g{j} = {' + '.join(products)} − {_term(loss.Xty[j], digits)} = {g[j]:.6g}")

    if run.method == "newton":
        lines.append("w ← w − d, where AᵀA·d = g")
        moves = [_term(move) for move in old - new]
    else:
        lines.append("w ← w − step × g")
        moves = [f"{run.step:.12g} × {_term(part)}" for part in g]
    for j, move in enumerate(moves):
        digits = max(6, _digits([old[j]], old[j] - new[j]) - 3)  # so that the move shows
        lines.append(f"  w{j} = {old[j]:.{digits}g} − {move} = {new[j]:.{digits}g}")

    error = run.errors[epoch]
    relation = "within" if error <= run.tolerance else "above"
    lines.append(f"The new error |g| is {error:.6g}: {relation} the tolerance {run.tolerance:g}.")
    return lines


def _digits(terms: list[float], total: float) -> int:
    """How many digits the terms need if their total is to have six, after what cancels."""
    largest = max(map(abs, terms))
    if not 0 < abs(total) < largest < math.inf:
        return 6
    return min(17, 6 + math.ceil(math.log10(largest) - math.log10(abs(total))))


def _term(value: float, digits: int = 6) -> str:
    text = f"{value:.{digits}g}"
    return f"({text})" if value < 0 else text


def _pair(values: Floats) -> str:
    return f"({values[0]:.6g}, {values[1]:.6g})"
