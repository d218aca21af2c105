"""Which Python classes stand for which of R's. Classes are known by name, and never imported."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeVar

from port.errors import InputError
from port.harness.comparison.causes import Cause
from port.harness.python.worker.objects import class_names
from port.harness.python.worker.reaching import nested_code
from port.harness.values.attributes import r_attributes, strings

Fields = dict[str, Any]
"""Under R's names. Those that start with _ are not compared, but say how the object was made."""
View = Callable[[Any], Mapping[str, Any]]
AnyView = TypeVar("AnyView", bound=View)

PLAIN_LISTS = {
    "optim": {"par", "value", "counts", "convergence"},
    "optimize": {"minimum", "objective"},
    "uniroot": {"root", "f.root"},
}
"""These functions' results have no class, and are known by their fields."""


@dataclass
class Pair:
    """An object of R's and its counterpart, both as fields."""

    r: Fields
    python: Fields
    rtol: dict[str, float] = field(default_factory=dict)
    """For fields that an iteration finds, and so that two libraries find only roughly alike."""
    scales: Fields = field(default_factory=dict)
    """For some of those: each number's own scale, such as its standard error."""
    cause: Cause | None = None
    """A known difference in defaults that the numbers show."""


_views: dict[str, dict[str, View]] = defaultdict(dict)
_reconcilers: dict[str, Callable[[Pair], None]] = {}


def counterpart(r_class: str, python_class: type | str) -> Callable[[AnyView], AnyView]:
    """Register a function that lets `compare` hold a Python class against one of R's.

    Parameters
    ----------
    r_class : str
        As R's `class` gives it.
    python_class : type or str
        The class, or its name after its package's, as in "lifelines.CoxPHFitter".

    Returns
    -------
    decorator
        For a function that takes such an object and returns a dict under R's field names.

    Notes
    -----
    This is like writing a method of R's `all.equal`. Only the fields that both sides have are
    compared, and the report names the rest.

    Examples
    --------
    >>> from port.harness import compare, counterpart
    >>> class Peak:
    ...     height = 2.5
    >>> @counterpart("peak", Peak)
    ... def fields(peak):
    ...     return {"y": peak.height}
    >>> compare(r.eval('structure(list(y = 2.5), class = "peak")'), Peak())
    R and Python agree on 1 value.
    """
    if not isinstance(r_class, str) or not isinstance(python_class, type | str):
        raise InputError("counterpart takes R's class and then Python's, as in (\"lm\", MyFit).")

    def register(view: AnyView) -> AnyView:
        name = python_class if isinstance(python_class, str) else _full_name(python_class)
        _views[name][r_class] = view
        _views_of.cache_clear()
        return view

    return register


def reconciles(*r_classes: str) -> Callable[[Callable[[Pair], None]], Callable[[Pair], None]]:
    """Register the function that brings a pair of these classes to one form."""

    def register(reconciler: Callable[[Pair], None]) -> Callable[[Pair], None]:
        _reconcilers.update(dict.fromkeys(r_classes, reconciler))
        return reconciler

    return register


def has_view(r: Any, python: Any) -> bool:
    """Whether Python's value is of a class that stands for R's."""
    return bool(_shared_classes(r, python))


def _shared_classes(r: Any, python: Any) -> list[str]:
    views = _views_of(python.__class__)
    if not views or not hasattr(r, "keys"):
        return []
    classes = strings(r_attributes(r), "class")
    classes += [name for name, fields in PLAIN_LISTS.items() if fields <= set(r.keys())]
    return [name for name in classes if name in views]


def paired(r: Any, python: Any) -> Pair | None:
    """Both as fields, if Python's value is a known counterpart of R's."""
    views = _views_of(python.__class__)
    for r_class in _shared_classes(r, python):
        fields = _fields(views[r_class], python)
        if fields is not None:
            pair = Pair(dict(r.items()), fields)
            if r_class in _reconcilers:
                _reconcilers[r_class](pair)
            return pair
    return None


def attributes_read() -> dict[str, list[str]]:
    """For each Python class that has a view, the names that its views use.

    A port in another process sends those of them that its object has.
    """
    return {
        name: sorted({word for view in views.values() for word in _words(view)})
        for name, views in _views.items()
    }


@cache
def _words(view: View) -> list[str]:
    code = getattr(view, "__code__", None)
    if code is None:
        return []
    words: list[str] = []
    for each in nested_code(code):
        words += each.co_names
        constants = [*each.co_consts]
        constants += [part for whole in constants if isinstance(whole, tuple) for part in whole]
        words += [word for word in constants if isinstance(word, str) and word.isidentifier()]
    return words


def _full_name(python_class: type) -> str:
    return f"{python_class.__module__}.{python_class.__qualname__}"


@cache
def _views_of(python_class: Any) -> dict[str, View]:
    views: dict[str, View] = {}
    for name in reversed(class_names(python_class)):
        views |= _views.get(name, {})
    return views


def _fields(view: View, python: object) -> Fields | None:
    """A model that has not been fitted lacks its attributes, and so has no view."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return dict(view(python))
    except AttributeError:
        if view.__module__.startswith(__package__):
            return None
        raise
