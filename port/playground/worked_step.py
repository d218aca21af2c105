"""One epoch's arithmetic, written out with its numbers."""

from port.numerics.checks import Floats
from port.playground.run import Run

BATCHES_SHOWN = 4


def arithmetic(run: Run, epoch: int) -> str:
    A, b, bowl = run.line.A, run.line.b, run.line.bowl
    if epoch == 0:
        lines = [
            "A is a column of ones beside x, and b is y.",
            f"AᵀA = {_rows(bowl.XtX)}",
            f"Aᵀb = {_pair(bowl.Xty)}",
        ]
        return "\n".join(
            [
                *lines,
                f"w   = {_pair(run.start)}, the start",
                "",
                "Press Step to take the first step.",
            ][: None if len(run.trace) else -2]
        )
    old, new = run.path[epoch - 1 : epoch + 1]
    half_gradient = bowl.XtX @ old - bowl.Xty
    if run.method == "minibatch":
        order, size, w = run.shuffles[epoch - 1], run.batch_size, old
        batches = [
            order[first : first + size]
            for first in range(0, min(len(b), size * BATCHES_SHOWN), size)
        ]
        lines = [
            f"For each batch: g = AᵀAw − Aᵀb on its rows; w ← w − {run.step:g}·g",
            f"w = {_pair(old)}",
        ]
        for rows in batches:
            g = A[rows].T @ (A[rows] @ w - b[rows])
            w = w - run.step * g
            lines += [
                f"rows {', '.join(map(str, rows[:5] + 1))}{', …' * (len(rows) > 5)}: g = {_pair(g)}",
                f"  w = {_pair(w)}",
            ]
        more = -(-len(b) // size) - len(batches)
        return "\n".join([*lines, *[f"{more:,} more: w = {_pair(new)}"] * (more > 0)])
    lines = ["g = AᵀAw − Aᵀb, half the loss's gradient"]
    for j, (row, target) in enumerate(zip(bowl.XtX, bowl.Xty, strict=True)):
        products = " + ".join(
            f"{_term(entry)} × {_term(each)}" for entry, each in zip(row, old, strict=True)
        )
        lines.append(f"  g{j} = {products} − {_term(target)} = {half_gradient[j]:.6g}")
    lines.append("w ← w − d, where AᵀA·d = g" if run.method == "newton" else "w ← w − step × g")
    for j in range(2):
        move = (
            _term(old[j] - new[j])
            if run.method == "newton"
            else f"{run.step:g} × {_term(half_gradient[j])}"
        )
        lines.append(f"  w{j} = {old[j]:.6g} − {move} = {new[j]:.6g}")
    met = run.errors[epoch] <= run.tolerance
    lines.append(
        f"The new error |g| is {run.errors[epoch]:.6g}: {'within' if met else 'above'} the tolerance {run.tolerance:g}."
    )
    return "\n".join(lines)


def _term(value: float) -> str:
    return f"({value:.6g})" if value < 0 else f"{value:.6g}"


def _pair(values: Floats) -> str:
    return f"({values[0]:.6g}, {values[1]:.6g})"


def _rows(matrix: Floats) -> str:
    return f"({', '.join(map(_pair, matrix))})"
