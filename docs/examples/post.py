"""The whole post as one script, in plain NumPy and plotnine. Read it beside post.R."""

import contourpy
import numpy as np
import pandas as pd
import plotnine as gg

from port import RRandom

# The data, and the line that lm finds.
rng = RRandom(1)
N = 50
inputs = rng.runif(N, 0, 10)
noise = rng.rnorm(N, 0, 3)
points = pd.DataFrame({"V1": inputs, "V2": 10 + 2 * inputs + noise})
A = np.column_stack([np.ones(N), points.V1])
b = points.V2.to_numpy()
control = np.linalg.lstsq(A, b)[0]

figure1 = (
    gg.ggplot(points, gg.aes("V1", "V2"))
    + gg.geom_point()
    + gg.geom_smooth(method="lm", se=False, color="red")
)
figure1.show()


def grad_desc(eps: float, delta: float, x: np.ndarray) -> pd.DataFrame:
    """The descent."""
    rows = []
    gradient = A.T @ A @ x - A.T @ b
    while np.sqrt(np.sum(gradient**2)) > delta:
        new = x - eps * gradient
        rows.append([*x, *new])
        x = new
        gradient = A.T @ A @ x - A.T @ b
    steps = pd.DataFrame(rows, columns=["x_old", "y_old", "x_new", "y_new"])
    steps["epoch"] = np.arange(1, len(steps) + 1)
    steps["even_odd"] = np.where(steps.epoch % 2 == 0, "EVEN", "ODD")
    return steps


trace = grad_desc(0.001, 0.1, np.array([8, 0.5]))
small_trace = grad_desc(0.0006, 0.1, np.array([8, 0.5]))

# The loss on a grid.
intercepts = np.arange(78, 106) / 10
slopes = np.arange(-5, 49) / 10
surface = pd.DataFrame([(x, y) for y in slopes for x in intercepts], columns=["intercept", "slope"])
surface["loss"] = np.sum((A @ surface.to_numpy().T - b[:, None]) ** 2, axis=0)
heights = np.arange(2000, 14001, 2000)


def contours() -> pd.DataFrame:
    """The curves that R's geom_contour finds, since plotnine has no such geom."""
    losses = surface.loss.to_numpy().reshape(len(slopes), -1)
    tracer = contourpy.contour_generator(intercepts, slopes, losses)
    curves = [curve for height in heights for curve in tracer.lines(height)]
    tables = [pd.DataFrame(curve, columns=["intercept", "slope"]) for curve in curves]
    return pd.concat(table.assign(curve=number) for number, table in enumerate(tables))


def path_on_surface(steps: pd.DataFrame) -> gg.ggplot:
    """Draw one descent over the loss."""
    segments = gg.aes("x_old", "y_old", xend="x_new", yend="y_new", color="even_odd")
    return (
        gg.ggplot(surface, gg.aes("intercept", "slope"))
        + gg.geom_raster(gg.aes(fill="loss"), interpolation="bilinear")
        + gg.geom_path(gg.aes(group="curve"), contours(), color="white")
        + gg.annotate("point", x=control[0], y=control[1], shape="x", color="white")
        + gg.geom_segment(segments, steps)
        + gg.annotate("label", x=8.1, y=0.2, label="initial guess")
        + gg.annotate("label", x=10.15, y=1.7, label="optimal solution")
        + gg.scale_fill_cmap("viridis")
        + gg.scale_color_manual({"EVEN": "orange", "ODD": "yellow"})
    )


figure2 = path_on_surface(trace)
figure2.show()

figure3 = (
    gg.ggplot(points, gg.aes("V1", "V2"))
    + gg.geom_point()
    + gg.geom_abline(
        gg.aes(intercept="x_old", slope="y_old", color="epoch", alpha="1/epoch"), trace
    )
    + gg.scale_color_cmap("inferno")
    + gg.guides(alpha="none")
)
figure3.show()

figure4 = path_on_surface(small_trace)
figure4.show()
