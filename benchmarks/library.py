"""The library's features, in a warm process."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from hea.R.rng import RMersenneTwister
from sklearn.decomposition import PCA
from sklearn.linear_model import RidgeCV

import port
from benchmarks.measuring import InPython, InR, Job
from port import RRandom
from port.experiment import POST
from port.harness import RSession
from port.numerics.checks import Floats
from port.solvers.simple_regression import SimpleRegression

SIZES = [(50, 2), (1_000_000, 10), (100_000, 50)]
LAMBDAS = np.geomspace(1e-2, 1e4, 30)


def problem(n: int, p: int) -> tuple[Floats, Floats]:
    """Correlated columns away from zero, after a column of ones."""
    rng = np.random.default_rng(n + p)
    X = rng.normal(size=(n, p)) + 0.5 * rng.normal(size=(n, 1)) + rng.uniform(-2, 2, p)
    X[:, 0] = 1
    return X, X @ rng.normal(size=p) + 3 * rng.normal(size=n)


def share(r: RSession, **values: object) -> None:
    r.eval("invisible(list2env(values, globalenv())); NULL", values=values)


def random(r: RSession) -> Iterator[Job]:
    draws = [
        ("runif", "unif_rand", 10**7, 3),
        ("rnorm", "rnorm", 10**7, 2.5),
        ("sample_int", "sample_int", 10**6, 2),
    ]
    for name, theirs, large, target in draws:
        for n in (1000, large):

            def hea(n: int = n, theirs: str = theirs) -> object:
                draw = getattr(RMersenneTwister(1), theirs)
                return draw(n, n) + 1 if theirs == "sample_int" else draw(n)

            peers = {
                "R": InR(r, f"set.seed(1); {name.replace('_', '.')}({n})"),
                "hea": InPython(hea),
            }
            yield Job(
                f"seed and `{name}`, {n:,}",
                lambda: getattr(RRandom(1), name)(n),
                peers,
                target if n == large else None,
                tolerance={"ulps": 0},
            )


def descent(r: RSession) -> Iterator[Job]:
    line = SimpleRegression.generated()
    share(r, A=line.A, b=line.b)
    for name, eps, peer, call, target in [
        (
            "the post's run",
            0.001,
            "R, cell by cell",
            "descent.by.cell(A, b, 0.001, 0.1, c(8, 0.5))",
            300,
        ),
        ("the post's run", 0.001, "tuned R", "descent.tuned(A, b, 0.001, 0.1, c(8, 0.5))", 2),
        (
            "502,861 epochs",
            1.05e-6,
            "tuned R",
            "descent.tuned(A, b, 1.05e-6, 0.1, c(8, 0.5), 6e5)",
            30,
        ),
    ]:
        yield Job(
            f"`grad_desc`, {name}",
            lambda: port.grad_desc(line.A, line.b, eps, 0.1, POST.start),
            {peer: InR(r, call)},
            target,
        )


def linear_models(r: RSession) -> Iterator[Job]:
    for n, p in SIZES:
        X, y = problem(n, p)
        frame, size, small = (
            pd.DataFrame(X[:, 1:]).add_prefix("x").assign(y=y),
            f"{n:,} × {p}",
            n < 1000,
        )
        share(r, frame=frame)
        in_r = InR(r, "coef(summary(lm(y ~ ., frame)))[, 1:2]")
        yield Job(
            f"`lm` and its summary, {size}",
            lambda: port.lm("y ~ .", frame).summary().coefficients.iloc[:, :2],
            {"R": in_r},
            None if small else 4,
        )
        if small:
            yield Job(
                f"`lm_fit` and its summary, {size}",
                lambda: port.lm_fit(X, y).summary().coefficients.to_numpy()[:, :2],
                {"R's `lm`": in_r},
                1,
            )
        lstsq = InPython(lambda: np.linalg.lstsq(X, y)[0])
        yield Job(
            f"`lm_fit`, {size}",
            lambda: port.lm_fit(X, y).coefficients,
            {"`lstsq`": lstsq},
            None if small else 2,
        )
    X, y = problem(1_000_000, 10)
    X[:, 1] += 1e4
    name = "`lm_fit`, 1,000,000 × 10, ill-conditioned"
    yield Job(
        name, lambda: port.lm_fit(X, y).coefficients, {"`lstsq`": lstsq}, tolerance={"rtol": 1e-6}
    )


def solvers(r: RSession) -> Iterator[Job]:
    for n, p in SIZES:
        yield from _solvers(r, *problem(n, p))
    X = problem(2000, 200)[0]
    share(r, X=X)
    peers = {"`MASS::ginv`": InR(r, "MASS::ginv(X)"), "`pinv`": InPython(lambda: np.linalg.pinv(X))}
    name = "`pseudoinverse`, 2,000 × 200 (one LAPACK call on each side)"
    yield Job(name, lambda: port.pseudoinverse(X), peers, tolerance={"atol": 1e-12})


def _solvers(r: RSession, X: Floats, y: Floats) -> Iterator[Job]:
    n, p = X.shape
    size, rate, epochs = f"{n:,} × {p}", 0.1 / X.size, 100 if n < 1000 else 3
    share(r, X=X, y=y, rate=rate, lambdas=LAMBDAS, Z=(Z := X[:, 1:].copy()))

    def descend() -> object:
        fit = port.gradient_descent(X, y, rate)
        return fit.coefficients, fit.losses

    yield Job(
        f"`gradient_descent`, {size}",
        descend,
        {"tuned R": InR(r, "lecture.descent.tuned(X, y, rate, 10000)")},
        2,
    )
    yield Job(
        f"`minibatch_descent`, {size}",
        lambda: port.minibatch_descent(X, y, rate, epochs, rng=RRandom(1)).coefficients,
        {"tuned R": InR(r, f"set.seed(1); minibatch.tuned(X, y, rate, {epochs}, 32L)")},
        2,
    )
    learn = InPython(lambda: RidgeCV(LAMBDAS, fit_intercept=False).fit(X, y).coef_)
    peers = {"tuned R": InR(r, "ridge.loo.tuned(X, y, lambdas)"), "scikit-learn": learn}
    yield Job(
        f"`ridge`, leave-one-out, {size}", lambda: port.ridge(X, y, LAMBDAS).coefficients, peers, 2
    )
    folds = InR(r, "set.seed(1); ridge.folds.tuned(X, y, lambdas, 10)")
    yield Job(
        f"`ridge`, 10 folds, {size}",
        lambda: port.ridge(X, y, LAMBDAS, folds=10, rng=RRandom(1)).coefficients,
        {"tuned R": folds},
        2,
    )
    peers = {
        "tuned R": InR(r, "svd.tuned(X, y)"),
        "`lstsq`": InPython(lambda: np.linalg.lstsq(X, y)[0]),
    }
    yield Job(f"`svd_solve`, {size}", lambda: port.svd_solve(X, y).coefficients, peers, 2)
    peers = {
        "R": InR(r, "prcomp(Z, retx = FALSE)$sdev"),
        "scikit-learn": InPython(lambda: PCA().fit(Z).explained_variance_ ** 0.5),
    }
    yield Job(f"`prcomp`, {n:,} × {p - 1}", lambda: port.prcomp(Z).sdev, peers, 2)
    normal = InR(r, "drop(solve(crossprod(X), crossprod(X, y)))")
    yield Job(
        f"`normal_equations`, refined, {size}",
        lambda: port.normal_equations(X, y).coefficients,
        {"R, unrefined": normal},
    )
