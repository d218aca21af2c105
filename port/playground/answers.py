"""What the server tells the page about a run, and about each of its epochs."""

from typing import Any

import pandas as pd

from port.numerics.convergence import shown_below
from port.playground.pictures import Pictures
from port.playground.worked_step import worked_step


def about_run(pictures: Pictures, points: pd.DataFrame) -> dict[str, Any]:
    """All that stays the same from one epoch to the next."""
    run = pictures.run
    intercept, slope = run.line.scaling.to_data_units(run.start)
    used = {
        "step": run.step,
        "tolerance": run.tolerance,
        "intercept": intercept,
        "slope": slope,
        "batch": run.batch_size,
    }
    adjective = "safe" if run.method == "minibatch" else "stable"
    control_intercept, control_slope = run.line.control
    sign = "−" if control_slope < 0 else "+"
    units = ", in the data's units" if run.line.standardised else ""
    return {
        "epochs": len(run.trace),
        "diverges": run.diverges,
        "step": run.step,
        "limit": run.step_limit,
        "remedy": f"{min(run.line.good_step(), 0.9 * run.step_limit):.2g}",
        "used": {name: f"{value:.6g}" for name, value in used.items()},
        "markup": pictures.backdrops(),
        "text": {
            "w0-label": f"w0{units}",
            "w1-label": f"w1{units}",
            "rows": _about_rows(points, run.line.x_unit),
            "limit": f"{adjective} up to {shown_below(run.step_limit)}",
            "verdict": run.verdict(),
            "control": f"y = {control_intercept:.6g} {sign} {abs(control_slope):.6g}·x",
        },
    }


def about_epoch(pictures: Pictures, epoch: int) -> dict[str, Any]:
    """The marks and the numbers of one epoch, or of the last if there are not so many."""
    run = pictures.run
    epoch = min(epoch, len(run.trace))
    intercept, slope = run.line.scaling.to_data_units(run.path[epoch])
    numbers = {"w0": intercept, "w1": slope, "loss": run.losses[epoch], "error": run.errors[epoch]}
    text = {name: f"{value:.7g}" for name, value in numbers.items()}
    text["epoch"] = f"{epoch:,} of {len(run.trace):,}"
    text["arithmetic"] = worked_step(run, epoch)
    shown = pictures.at(epoch)
    surface = {"surface-view": shown.surface_backdrop} if pictures.leaving_epoch else {}
    return {"markup": surface | shown.marks(epoch), "text": text}


def about_click(pictures: Pictures, across: float, up: float) -> dict[str, str]:
    """The start that a click on the surface stands for, as the form's fields."""
    intercept, slope = pictures.start_at(across, up)
    x = pictures.run.line.x
    digits = 4 + len(f"{abs(x.mean()) / x.std():.0f}")  # x far from zero magnifies rounding
    return {
        "intercept": f"{intercept:.{digits}g}",
        "slope": f"{slope:.{digits}g}",
        "view": pictures.view,
    }


def _about_rows(points: pd.DataFrame, x_unit: str | None) -> str:
    gaps = points.index[points.isna().any(axis=1)]
    text = f"{len(points) - len(gaps):,} points"
    if len(gaps):
        text += f"; {len(gaps):,} with a missing value left out, first on line {gaps[0]}"
    if x_unit:
        text += f"; x counts {x_unit}s from 1970"
    return f"{text}."
