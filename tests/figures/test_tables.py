"""The figures for a user's table, at any scale."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from port import InputError
from port.experiment import POST
from port.figures import figure1, figure2, figure3, figure4, post_study, table_study
from port.figures.rendering import render
from port.figures.style import numerals
from port.solvers.simple_regression import SimpleRegression

rng = np.random.default_rng(0)
noise, years, area = rng.normal(size=40), np.arange(1985.0, 2025), rng.uniform(40, 300, 40)
many = rng.normal(size=(2, 200_000))
TABLES = {
    "years": (years, 0.001 + 2e-6 * (years - 2000) + 1e-5 * noise),
    "prices": (area, 2e5 + 9e3 * area + 2e5 * noise),
    "timestamps": (1.7e9 + 60 * np.arange(40), 20 + noise),
    "tiny": (area * 1e-12, noise * 1e-15),
    "huge": (area / 30, 1e15 * (area + 30 * noise)),
    "narrow": (area / 3000, 5 - area / 100 + noise / 5),
    "two points": ([1, 2], [5, 3]),
    "flat": (area / 50, np.full(40, 7.0)),
    "many": (many[0], many[0] + many[1]),
}


def study_of(x, y, **settings):
    return table_study(pd.DataFrame({"x": x, "y": y}), "x", "y", **settings)


def assert_ends_at_the_control(study):
    line = study.line
    for trace in (study.trace, study.small_trace):
        gap = study.end(trace) - line.control
        rounding = 1e-14 * (abs(line.control[0]) + np.abs(line.y).max())
        assert (
            np.abs(gap[0] + gap[1] * line.x).max()
            <= 1e-4 * (line.y.std() or abs(line.y[0])) + rounding
        )
        assert 0 < len(trace) <= 50_000


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("name", TABLES)
def test_everything_is_in_view_and_legible(name):
    study = study_of(*TABLES[name])
    assert_ends_at_the_control(study)
    for make in (figure1, figure2, figure3, figure4):
        figure = make(study).draw()
        figure.draw_without_rendering()
        panel = figure.axes[0]
        for labels in (panel.get_xticklabels(), panel.get_yticklabels()):
            boxes = [label.get_window_extent() for label in labels]
            assert len({label.get_text() for label in labels}) == len(labels) > 0
            assert not any(a.overlaps(b) for a, b in zip(boxes, boxes[1:], strict=False))  # noqa: RUF007
        if make in (figure2, figure4):
            corners = panel.transData.transform(study.path(study.trace))
            assert all(panel.bbox.contains(*corner) for corner in (corners.min(0), corners.max(0)))
            first, second = (text.get_window_extent() for text in panel.texts)
            assert not first.overlaps(second)
            assert all(
                panel.bbox.contains(*corner) for box in (first, second) for corner in box.corners()
            )
            assert len(panel.lines) >= 4
            assert (
                any("standardised" in text.get_text() for text in figure.texts)
                == study.line.standardised
            )


powers = st.integers(-30, 30).map(lambda k: 10.0**k)
offsets = st.sampled_from([0, 1, -3, 30, 1e3, -1e6, 1e9])


@given(powers, offsets, powers, offsets, st.sampled_from([0, 1, -50]), st.integers(2, 40))
def test_the_descent_ends_at_the_control_at_any_scale(
    x_scale, x_offset, y_scale, y_offset, slope, n
):
    x = area[:n] / 100
    assert_ends_at_the_control(
        study_of((x + x_offset) * x_scale, (slope * x + noise[:n] + y_offset) * y_scale)
    )


def test_data_are_standardised_only_when_they_need_it():
    assert study_of(*TABLES["years"]).line.standardised
    assert not study_of(*TABLES["huge"]).line.standardised


def test_a_start_is_in_the_datas_units():
    study = study_of(*TABLES["years"], start=(1, 2e-3))
    assert study.line.scaling.to_data_units(study.start) == pytest.approx([1, 2e-3])


@pytest.mark.parametrize(
    ("seed", "changes"),
    [(2, {}), (1, {"N": 5000}), (1, {"N": 2}), (1, {"slope": 1e9}), (1, {"sd": 0})],
)
def test_other_generated_data_converge_without_further_options(seed, changes):
    study = post_study(SimpleRegression.generated(seed, POST.sample._replace(**changes)))
    assert not study.is_published
    assert study.trace.error_new.iloc[-1] <= study.tolerance


def test_a_start_that_needs_no_steps_still_draws():
    study = post_study(tolerance=1e9)
    assert study.trace.empty
    assert all(render(make(study), "png").startswith(b"\x89PNG") for make in (figure2, figure3))


def test_column_names_stay_text():
    name = r"cost in $ of $\frac <b>"
    figure = figure1(table_study(pd.DataFrame({name: area, "y": noise}), name, "y"))
    drawn = render(figure, "svg").decode()
    assert "<b>" not in drawn.replace("<!-- cost in \\$ of \\$\\frac <b> -->", "")
    assert "TeXGyreHeros" in drawn and "Oblique" not in drawn


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        ([1], [1], "two points"),
        ([2, 2], [1, 3], "no slope"),
        ([1, np.nan], [np.nan, 1], "Every row"),
        ([1, 1e200], [1, 2], "units"),
    ],
)
def test_tables_with_no_line(x, y, message):
    with pytest.raises(InputError, match=message):
        study_of(x, y)


@pytest.mark.parametrize(
    ("breaks", "labels"),
    [
        ([0, 2.5, 5], ["0.0", "2.5", "5.0"]),
        ([1990, 2000], ["1990", "2000"]),
        ([1e6, 1.5e6], ["1,000,000", "1,500,000"]),
        ([0.00095, 0.001], ["0.00095", "0.00100"]),
        ([0, 2.5e-12], ["0", "2.5e-12"]),
        ([1.7e9, 1.7e9 + 500], ["1,700,000,000", "1,700,000,500"]),
    ],
)
def test_axis_labels(breaks, labels):
    assert numerals(breaks) == labels
