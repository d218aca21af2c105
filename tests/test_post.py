import pickle
import signal
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import pytest

import port
from port import RRandom, error, generate_data, grad_desc, lm_fit
from port.experiment import POST, Sample
from port.fidelity.base import check_control
from port.fidelity.bounds import trace_tolerances
from port.fidelity.original_listing import Implementation, listing_runs
from port.fidelity.post import check_data, check_errors, check_trace, design_from_r
from port.numerics import compiling
from tests.helpers import agree, design, python

DATA = generate_data(50, 2, 10, 0, 3, rng=RRandom(1))
A, b = design(DATA[:, 0]), DATA[:, 1]
START = [8, 0.5]


@pytest.mark.parametrize(("eps", "epochs"), [(0.001, 526), (0.0006, 878), (0.0005, 1054)])
def test_the_posts_epochs(eps, epochs):
    trace = grad_desc(A, b, eps, 0.1, START)
    assert list(trace) == [
        "epoch",
        "x_old",
        "y_old",
        "x_new",
        "y_new",
        "error_old",
        "error_new",
        "even_odd",
    ]
    assert len(trace) == epochs


@pytest.mark.parametrize("run", listing_runs(), ids=lambda run: run.name)
def test_the_port_against_the_original_listing(run):
    result = run.check()
    assert result.ok and result.compared > 8 * run.epochs > 0, str(result)


@pytest.mark.parametrize("run", listing_runs(), ids=lambda run: run.name)
def test_our_r_against_the_original_listing(r, run):
    in_r = Implementation(
        generate=lambda experiment: r.call(
            "generate.data", *experiment.sample, seed=experiment.seed
        ),
        descend=lambda *arguments: r.call("grad.desc", *arguments),
        control=lambda A, b: r.call("control", A[:, 1], b),
    )
    result = run.check(in_r)
    assert result.ok, str(result)


def test_200_generated_experiments(r):
    rng, epochs = np.random.default_rng(2016), []
    for seed in rng.integers(-(2**31) + 1, 2**31, 200).tolist():
        scale = 10.0 ** rng.integers(-6, 7)
        arguments = (
            int(rng.integers(3, 300)),
            *(rng.uniform(-10, 10, 3) * scale),
            rng.choice([0, 0.1, 5]) * scale,
        )
        start = tuple(rng.uniform(-20, 20, 2) * scale)
        experiment = POST._replace(seed=seed, sample=Sample(*arguments), start=start)
        A, b = design_from_r(experiment, r)
        eps = rng.uniform(0.2, 0.99) * 2 / np.linalg.eigvalsh(A.T @ A)[-1]
        experiment = experiment._replace(
            eps=eps, delta=error(A, experiment.start, b) * 10 ** rng.uniform(-6, 0.1)
        )
        results = [check(experiment, r) for check in (check_data, check_errors, check_trace)]
        for result in [*results, check_control(A[:, 1], b, r)]:
            assert result.ok, f"{experiment}\n{result}"
        epochs.append(results[-1].compared // 8)
    assert min(epochs) == 0 and max(epochs) > 1000


def test_the_derived_tolerance_is_tight_enough_to_mean_something():
    path = grad_desc(A, b, 0.001, 0.1, START)[["x_old", "y_old"]].to_numpy()
    tolerances = trace_tolerances(A, b, 0.001, path)
    assert tolerances["x.new"].atol < 3e-11 and tolerances["error.new"].atol < 3e-9


@pytest.mark.parametrize("scale", [1e-170, 1e170])
def test_error_neither_overflows_nor_underflows(r, scale):
    agree(r.call("error", A, [0.0, 0.0], b * scale), error(A, [0, 0], b * scale), rtol=1e-14)


@pytest.mark.parametrize(
    "arguments",
    [
        (A, b, 5.0, 1e6, [8.0, 0.5]),  # too large a step, never taken
        (
            np.diag([1.0, 10.0]),
            [1.0, 0.0],
            0.5,
            0.0,
            [0.0, 0.0],
        ),  # too large, along a direction with no error
        (A[:, 1:], b, 1e-4, 0.1, [0.0]),  # one coefficient
        (np.column_stack([A, A[:, 1]]), b, 5e-4, 1.0, [0.0, 0.0, 0.0]),  # singular
    ],
)
def test_odd_runs_that_r_finishes(r, arguments):
    from_r = r.call("grad.desc", *arguments)
    agree(from_r, grad_desc(*arguments).iloc[:, :8])


def test_further_coefficients_get_columns():
    X = design(DATA[:, 0], np.sin(DATA[:, 0]))
    trace = grad_desc(X, b, 0.001, 1e-8, [0, 0, 0])
    assert list(trace)[8:] == ["x3_old", "x3_new"]
    agree(lm_fit(X, b).coefficients, trace[["x_new", "y_new", "x3_new"]].to_numpy()[-1], atol=1e-8)


@pytest.mark.parametrize(
    "form", [list, np.array, pd.Series, pd.DataFrame, lambda v: np.array(v)[:, None]]
)
def test_any_container_is_accepted_and_left_alone(form):
    inputs = (pd.DataFrame(A), form(b.tolist()), form([8.0, 0.5]))
    before = pickle.dumps(inputs)
    trace = grad_desc(inputs[0], inputs[1], 0.001, 0.1, inputs[2])
    assert len(trace) == 526
    assert error(A.tolist(), inputs[2], inputs[1]) == pytest.approx(trace.error_old[0], rel=1e-14)
    assert pickle.dumps(inputs) == before


def test_editing_one_column_leaves_the_others():
    trace = grad_desc(A, b, 0.001, 0.1, START)
    trace.loc[0, ["x_new", "y_new", "error_new"]] = 0
    assert trace.loc[1, ["x_old", "y_old", "error_old"]].all()


@pytest.mark.parametrize("eps", [0.0011, 1.0, 1e300])
def test_too_large_a_step_names_the_largest_that_works(eps):
    with pytest.raises(
        port.StepTooLargeError, match=r"largest step that works is 0\.001098;"
    ) as caught:
        grad_desc(A, b, eps, 0.1, START)
    assert caught.value.step_limit == pytest.approx(2 / 1821.4658865684860)
    assert np.isfinite(caught.value.trace.error_new).all()


def test_the_step_that_is_named_does_work():
    assert grad_desc(A, b, 0.001098, 0.1, START).error_new.iloc[-1] <= 0.1


@pytest.mark.parametrize("delta", [1e-300, -1])
def test_an_unreachable_tolerance_raises_with_the_trace(delta):
    with pytest.raises(port.UnreachableToleranceError, match="cannot be reached") as caught:
        grad_desc(A, b, 0.001, delta, START)
    assert 526 < len(caught.value.trace) < 20_000


@pytest.mark.parametrize("cap", [0, 100, 1024, 1025, 70_000])
def test_the_cap_raises_with_the_trace(cap):
    with pytest.raises(port.EpochLimitError) as caught:
        grad_desc(A, b, 1e-6, 0.1, START, max_epochs=cap)
    agree(
        grad_desc(A, b, 1e-6, 0.1, START)[:cap],
        pickle.loads(pickle.dumps(caught.value)).trace,
        ulps=0,
    )


def test_finishing_on_the_cap_is_success():
    assert len(grad_desc(A, b, 0.001, 0.1, START, max_epochs=526)) == 526


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"A": np.where(A[3, 1] == A, np.nan, A)}, r"A\[3, 1\] is nan"),
        ({"b": np.append(b[:-1], np.inf)}, r"b\[49\] is inf"),
        ({"b": b[:-1]}, "49 values but there are 50 rows"),
        ({"b": DATA}, "one-column"),
        ({"x": [1, 2, 3]}, "3 values but there are 2 columns"),
        ({"x": [1, None]}, r"x\[1\] is nan"),
        ({"x": ["1", "2"]}, "real numbers"),
        ({"eps": 0}, "must be positive"),
        ({"eps": -1}, "must be positive"),
        ({"delta": np.nan}, "finite"),
        ({"A": A * 1e200}, "Rescale"),
    ],
)
def test_bad_input(change, message):
    with pytest.raises(port.InputError, match=message):
        grad_desc(**{"A": A, "b": b, "eps": 0.001, "delta": 0.1, "x": START} | change)


def test_interpreted_and_compiled_descents_give_the_same_bits(monkeypatch):
    traces = []
    for form in ("interpreted", "compiled"):
        monkeypatch.setattr(
            compiling.HotLoop, "for_work", lambda loop, units, form=form: getattr(loop, form)
        )
        traces.append(grad_desc(A, b, 0.0005, 0.1, START))
    agree(*traces, ulps=0)


def test_a_short_script_loads_no_compiler():
    script = """import sys, numpy as np, port
d = port.generate_data(50, 2, 10, 0, 3, rng=port.RRandom(1))
print(len(port.grad_desc(np.c_[np.ones(50), d[:, 0]], d[:, 1], 0.001, 0.1, [8, 0.5])), 'numba' in sys.modules)"""
    assert python("-c", script).stdout == "526 False\n"


def test_ctrl_c_stops_a_long_run():
    script = """import numpy as np, port, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
arguments = np.eye(1500), np.ones(1500), 1e-9, 0.0, np.zeros(1500)
try:
    port.grad_desc(*arguments, max_epochs=3)
except port.EpochLimitError:
    print('compiled', flush=True)
port.grad_desc(*arguments)"""
    with subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as child:
        child.stdout.readline()
        time.sleep(1)
        child.send_signal(signal.SIGINT)
        try:
            assert b"KeyboardInterrupt" in child.communicate(timeout=30)[1]
        finally:
            child.kill()
