"""Put a typical mistake into a copy of the port, and see what `lsqport verify` makes of it."""

import json
import shutil

import pytest

from tests.helpers import ROOT, python

DATA = "generate.data: the post's data"
ERROR = "error: five points"
TRACE = "grad.desc: the post's run"
POST = "post.py"
INPUTS = "inputs = rng.runif(N, 0, 10)"
NOISE = "noise = rng.rnorm(N, mean, sd)"
RETURN = "return float(norm(gradient))"
TABLE = "trace = trace_table(run.path, run.errors)"

# name: (file, old, new, the check that must catch it, its first location in R, the cause)
MISTAKES = {
    "NumPy's seed": (
        POST,
        INPUTS,
        "inputs = np.random.RandomState(1).uniform(0, 10, N)",
        DATA,
        "from_r[1, 1]",
        None,
    ),
    "draws in the wrong order": (
        POST,
        f"{INPUTS}\n    {NOISE}",
        f"{NOISE}; {INPUTS}",
        DATA,
        "from_r[1, 1]",
        None,
    ),
    "inputs from 1": (POST, "N, 0, 10", "N, 1, 10", DATA, "from_r[1, 1]", "rescaled"),
    "variance for sd": (POST, "(N, mean, sd)", "(N, mean, sd**2)", DATA, "from_r[1, 2]", None),
    "no intercept": (
        POST,
        "intercept + slope * inputs",
        "slope * inputs",
        DATA,
        "from_r[1, 2]",
        "offset",
    ),
    "rows for columns": (POST, "np.column_stack(", "np.vstack(", DATA, "from_r", "transpose"),
    "the factor 2": (
        POST,
        "gradient[i] -= Atb[i]",
        "gradient[i] = 2 * (gradient[i] - Atb[i])",
        ERROR,
        "from_r[1]",
        "factor",
    ),
    "half the step": (
        POST,
        "- eps * gradient[j]",
        "- eps / 2 * gradient[j]",
        TRACE,
        "from_r$x.new[1]",
        None,
    ),
    "loss for gradient norm": (
        POST,
        RETURN,
        "return float(np.sum((A @ x - b) ** 2))",
        ERROR,
        "from_r[1]",
        None,
    ),
    "epochs from 0": (
        POST,
        "np.arange(1, epochs + 1)",
        "np.arange(epochs)",
        TRACE,
        "from_r$epoch[1]",
        "offset",
    ),
    "a dropped last row": (POST, TABLE, f"{TABLE}[:-1]", TRACE, "from_r", "last row"),
    "a dropped first row": (POST, TABLE, f"{TABLE}[1:]", TRACE, "from_r$epoch[1]", "shift"),
    "newest first": (POST, TABLE, f"{TABLE}[::-1]", TRACE, "from_r$epoch[1]", "order"),
    "swapped parity": (
        POST,
        "is_odd[::2]",
        "is_odd[1::2]",
        TRACE,
        "from_r$even.odd[1]",
        "swapped",
    ),
    "old error for new": (
        POST,
        "errors[1:].copy()",
        "errors[:-1].copy()",
        TRACE,
        "from_r$error.new[1]",
        "shift",
    ),
    "float32": (
        POST,
        TABLE,
        "trace = trace_table(np.float32(run.path), np.float32(run.errors))",
        TRACE,
        "from_r$x.new[1]",
        "single precision",
    ),
    "samples from 0": (
        "random/generator.py",
        "out += 1",
        "pass",
        "runif, rnorm, sample.int in turn",
        "from_r[[3]][1]",
        "offset",
    ),
}


@pytest.mark.parametrize("name", MISTAKES)
def test_the_mistake_is_caught_where_it_first_shows(tmp_path, name):
    file, old, new, check, place, cause = MISTAKES[name]
    for folder in ("port", "r_reference"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    source = (tmp_path / "port" / file).read_text()
    assert source.count(old) == 1
    (tmp_path / "port" / file).write_text(source.replace(old, new))

    done = python("-m", "port", "verify", "--replay", "--json", cwd=tmp_path)
    assert done.returncode == 1, done.stderr
    caught = next(each for each in json.loads(done.stdout)["checks"] if each["status"] != "agree")
    assert (caught["name"], caught["first"]["r"], caught["cause"]) == (check, place, cause), caught[
        "report"
    ]
