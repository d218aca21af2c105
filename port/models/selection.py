"""Choose a model's terms: R's `drop1`, `add1` and `step`."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
import pandas as pd

from port.errors import InputError
from port.formula.terms import Terms, expand, updated
from port.models import distributions
from port.models.anova import checked
from port.models.anova_table import AnovaTable
from port.models.lm import update
from port.models.model import LinearModel
from port.numerics import checks
from port.numerics.qr import lengths, triangular
from port.numerics.rank import independent

Scope = str | Sequence[str] | None
Test = Literal["F", "Chisq"] | None
TIE = 1e-9
"""Of changes whose AICs are this close, the first is taken, so that rounding does not choose."""
PATH_COLUMNS = ["Step", "Df", "Deviance", "Resid. Df", "Resid. Dev", "AIC"]


def drop1(fit: LinearModel, scope: Scope = None, *, test: Test = None, k: float = 2) -> AnovaTable:
    """Take each term out of a model in turn.

    Parameters
    ----------
    fit : LinearModel
    scope : str or list of str, optional
        The terms to try, as a formula such as "~ ." or by name. By default they are those that no
        interaction holds.
    test : {"F", "Chisq"}, optional
    k : float
        What each coefficient adds to the AIC.

    Returns
    -------
    AnovaTable

    Notes
    -----
    As in R, the column AIC lacks a constant that `fit.aic()` has.

    Examples
    --------
    >>> from port import drop1, lm
    >>> drop1(lm("y ~ x", {"x": [1, 2, 3, 4], "y": [1, 2, 2, 4]}))["RSS"].round(2).tolist()
    [0.7, 4.75]
    """
    terms = checked(fit).recipe.terms
    wanted = _outermost(terms.factors) if scope is None else _in_scope(terms, scope).factors
    if unknown := [":".join(sorted(term)) for term in wanted if term not in terms.factors]:
        raise InputError(f"scope names {unknown[0]}, which is not in the model. Take it out.")
    numbers = [terms.factors.index(term) + 1 for term in wanted]
    everything = set(fit.assign)
    choices = {terms.labels[number - 1]: everything - {number} for number in numbers}
    return _table("Single term deletions", fit, fit, {"<none>": everything} | choices, test, k)


def add1(
    fit: LinearModel, scope: str | Sequence[str], *, test: Test = None, k: float = 2
) -> AnovaTable:
    """Put each of some terms into a model in turn.

    Parameters
    ----------
    fit : LinearModel
    scope : str or list of str
        The terms to try, as a formula such as "~ . + a + b" or by name. An interaction waits until
        the terms that it holds are in the model.
    test : {"F", "Chisq"}, optional
    k : float
        What each coefficient adds to the AIC.

    Returns
    -------
    AnovaTable

    Notes
    -----
    Where a new term has missing values, R warns and uses fewer rows. This refuses. As in R, every
    row takes its columns from the model with all the new terms. So if the model has an
    interaction without its main effects, the row "<none>" can be a smaller model than the fit.

    Examples
    --------
    >>> from port import add1, lm
    >>> add1(lm("y ~ 1", {"x": [1, 2, 3, 4], "y": [1, 2, 2, 4]}), "~ x")["RSS"].round(2).tolist()
    [4.75, 0.7]
    """
    terms = checked(fit).recipe.terms
    wanted = _addable(terms, _in_scope(terms, scope))
    if not wanted:
        raise InputError("scope has no term that the model lacks. Name one.")
    larger = _on_the_same_rows(fit, f"~ . + {' + '.join(wanted.values())}")
    numbers = {term: i for i, term in enumerate(larger.recipe.terms.factors, start=1)}
    own = {0, *(numbers[term] for term in terms.factors)}
    choices = {label: own | {numbers[term]} for term, label in wanted.items()}
    return _table("Single term additions", fit, larger, {"<none>": own} | choices, test, k)


def step(
    fit: LinearModel,
    scope: str | Mapping[str, str] | None = None,
    *,
    direction: Literal["both", "backward", "forward"] | None = None,
    k: float = 2,
    steps: int = 1000,
    trace: bool = False,
) -> LinearModel:
    """Add or drop one term at a time, for as long as that lowers the AIC.

    Parameters
    ----------
    fit : LinearModel
    scope : str or dict, optional
        The formula of the largest model, or a dict of the "lower" and the "upper" one.
    direction : {"both", "backward", "forward"}, optional
        By default it is "backward" with no scope, and "both" with one.
    k : float
        What each coefficient adds to the AIC. The logarithm of the number of rows gives the BIC.
    steps : int
        The most that are taken.
    trace : bool
        Print each step as it is taken.

    Returns
    -------
    LinearModel
        Its `path` is the table of steps that R keeps as `anova`.

    Notes
    -----
    Unlike R's, this prints nothing by default.

    Examples
    --------
    >>> from port import lm, step
    >>> data = {"x": [1, 2, 3, 4, 5], "z": [1, 0, 0, 0, 1], "y": [1, 2, 4, 3, 6]}
    >>> step(lm("y ~ x + z", data)).formula
    'y ~ x'
    """
    direction = direction or ("backward" if scope is None else "both")
    bounds = dict(scope) if isinstance(scope, Mapping) else {"upper": scope or "~ ."}
    if direction not in ("both", "backward", "forward") or bounds.keys() - {"lower", "upper"}:
        raise InputError(
            'direction is "both", "backward" or "forward"; scope has "lower" and "upper".'
        )
    start = checked(fit).recipe.terms
    lower = _in_scope(start, bounds.get("lower", "~ 1"))
    upper = _in_scope(start, bounds["upper"]) if "upper" in bounds else lower
    if set(lower.factors) - set(start.factors) or (
        "upper" in bounds and set(start.factors) - set(upper.factors)
    ):
        raise InputError("The model must lie between the lower scope and the upper. Widen them.")

    path = [_progress("", fit, None, k)]
    for _ in range(checks.whole("steps", steps)):
        change = _best_change(
            fit,
            lower if direction != "forward" else None,
            upper if direction != "backward" else None,
            k,
        )
        if change is None:
            break
        changed = _on_the_same_rows(fit, f"~ . {change}")
        progress = _progress(change, changed, fit, k)
        fit = changed
        if progress[-1] >= path[-1][-1] + 1e-7:
            break
        path.append(progress)
        if trace:
            print(f"Step:  AIC={progress[-1]:.2f}\n{fit.formula}\n")
    return replace(fit, path=pd.DataFrame(path, columns=PATH_COLUMNS))


def _best_change(
    fit: LinearModel, lower: Terms | None, upper: Terms | None, k: float
) -> str | None:
    """Such as "- x". A term that other terms make needless goes first."""
    terms = fit.recipe.terms
    scores: dict[str, float] = {}
    free = [term for term in _outermost(terms.factors) if lower and term not in lower.factors]
    if free:
        table = drop1(fit, [terms.labels[terms.factors.index(term)] for term in free], k=k)
        if (table["Df"] == 0).any():
            return f"- {table.index[table['Df'] == 0][-1]}"
        scores |= {f"- {label}": aic for label, aic in table["AIC"].items()}
    if upper is not None and _addable(terms, upper):
        table = add1(fit, upper.labels, k=k)
        if free:
            table = table.iloc[1:]  # type: ignore[assignment]
        scores |= {f"+ {label}": aic for label, aic in table["AIC"][table["Df"] != 0].items()}
    least = min(scores.values(), default=0)
    best = next((change for change, aic in scores.items() if aic <= least + TIE), "<none>")
    return None if best.endswith("<none>") else best


def _progress(
    change: str, fit: LinearModel, before: LinearModel | None, k: float
) -> tuple[str, float, float, int, float, float]:
    n = len(fit.problem.y)
    if fit.deviance() == 0 or fit.df_residual == 0:
        raise InputError("The model fits exactly, so its AIC is minus infinity. Take a term out.")
    aic = n * math.log(fit.deviance() / n) + k * (n - fit.df_residual)
    df = fit.df_residual - before.df_residual if before else math.nan
    deviance = abs(fit.deviance() - before.deviance()) if before else math.nan
    return change, df, deviance, fit.df_residual, fit.deviance(), aic


def _in_scope(terms: Terms, scope: str | Sequence[str]) -> Terms:
    formula = scope if isinstance(scope, str) and "~" in scope else None
    labels = [scope] if isinstance(scope, str) else list(scope)
    return expand(updated(terms, formula or f"~ {' + '.join(labels) or 1}"), ())


def _outermost(terms: list[frozenset[str]]) -> list[frozenset[str]]:
    return [term for term in terms if not any(term < other for other in terms)]


def _addable(terms: Terms, scope: Terms) -> dict[frozenset[str], str]:
    absent = {
        term: label
        for term, label in zip(scope.factors, scope.labels, strict=True)
        if term not in terms.factors
    }
    return {
        term: label for term, label in absent.items() if not any(other < term for other in absent)
    }


def _on_the_same_rows(fit: LinearModel, change: str) -> LinearModel:
    changed = update(fit, change)
    if len(changed.problem.y) != len(fit.problem.y):
        raise InputError(
            f"{changed.formula} has {len(changed.problem.y):,} complete rows, and the model before "
            f"it {len(fit.problem.y):,}. Drop the rows with missing values first."
        )
    return changed


@np.errstate(all="ignore")
def _table(
    title: str,
    fit: LinearModel,
    larger: LinearModel,
    choices: dict[str, set[int]],
    test: Test,
    k: float,
) -> AnovaTable:
    """Fit each choice of the larger model's terms. The first choice is the model itself."""
    if test not in (None, "none", "F", "Chisq"):
        raise InputError(f'test must be "F" or "Chisq", not {test!r}.')
    ranks, unexplained = np.array(_submodels(larger, [*choices.values(), set(larger.assign)])).T
    rss = larger.deviance() + (unexplained[:-1] - unexplained[-1])
    ranks = ranks[:-1]
    unexplained = unexplained[:-1]
    n = len(fit.problem.y)
    df = np.append(np.nan, np.abs(ranks[1:] - ranks[0]))
    squares = np.append(np.nan, np.abs(unexplained[1:] - unexplained[0]))
    squares[df == 0] = 0
    columns: dict[str, object] = {"Df": df, "Sum of Sq": squares, "RSS": rss}
    columns["AIC"] = n * np.log(rss / n) + k * ranks
    tested_df = np.where(df == 0, np.nan, df)
    if test == "F":
        residual_df = fit.df_residual - np.maximum(ranks - ranks[0], 0)
        f = squares / tested_df / (np.minimum(rss, rss[0]) / residual_df)
        columns |= {"F value": f, "Pr(>F)": distributions.f_p_values(f, tested_df, residual_df)}
    elif test == "Chisq":
        statistic = n * np.abs(np.log(rss / rss[0]))
        columns["Pr(>Chi)"] = distributions.chi_squared_p_values(statistic, tested_df)
    return AnovaTable.of(f"{title}\n\nModel:\n{fit.formula}", list(choices), columns)


def _submodels(fit: LinearModel, choices: list[set[int]]) -> list[tuple[int, float]]:
    """Each one's rank, and what it leaves unexplained of the data's small triangular form."""
    problem = fit.problem
    if not fit.names:
        return [(0, 0.0)] * len(choices)
    R, qty = triangular(problem.X, problem.y, weights=problem.weights)
    found = []
    for terms in choices:
        columns = [j for j, number in enumerate(fit.assign) if number in terms]
        if not columns:
            found.append((0, float(lengths(qty)) ** 2))
            continue
        small, projections = triangular(R[:, columns], qty)
        data = [problem.X[:, j] for j in columns]
        kept, small, projections = independent(data, small, projections, fit.recipe.call.tol)
        misses = qty - R[:, columns][:, kept] @ np.linalg.solve(small, projections)
        found.append((len(kept), float(lengths(misses)) ** 2))
    return found
