"""What users meet through `help()` and through a type checker."""

import doctest
import inspect
import sys
import typing

import pytest
from mypy import api as mypy

import port
import port.figures
import port.harness
from tests.helpers import ROOT

PACKAGES = [port, port.figures, port.harness]
PUBLIC = {name: getattr(package, name) for package in PACKAGES for name in package.__all__}
CALLABLES = {
    name: value
    for name, value in PUBLIC.items()
    if callable(value) and not (isinstance(value, type) and issubclass(value, Exception))
}
PARTS_OF_A_REPORT = {"Cause", "Place"}  # which have no counterpart in R to differ from


@pytest.mark.parametrize("name", CALLABLES)
def test_each_docstring_says_how_it_differs_from_r_and_its_examples_run(
    name, r, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    value = CALLABLES[name]
    text = inspect.getdoc(value)
    assert "Notes\n-----" in text or name in PARTS_OF_A_REPORT
    assert "docs/" not in text  # a wheel has no such folder
    if inspect.isfunction(value):
        assert "Returns\n-------" in text
        assert all(parameter in text for parameter in inspect.signature(value).parameters)

    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    for example in doctest.DocTestFinder().find(value, globs={"r": r}):
        runner.run(example)
    assert runner.tries > 0 and runner.failures == 0


@pytest.mark.parametrize("name", [name for name in CALLABLES if inspect.isfunction(PUBLIC[name])])
def test_signatures_are_readable_and_return_exported_types(name):
    function = PUBLIC[name]
    for parameter in inspect.signature(function).parameters.values():
        assert len(str(parameter)) < 70
    result = typing.get_type_hints(function)["return"]
    assert result is not typing.Any
    if getattr(result, "__module__", "").startswith("port."):
        assert result in PUBLIC.values()


def test_a_users_type_checker_knows_the_results(tmp_path):
    script = tmp_path / "user.py"
    script.write_text(
        "import port\n"
        "reveal_type(port.grad_desc([[1.0]], [1.0], 0.1, 0.1, [0.0]))\n"
        "reveal_type(port.lm('y ~ x', {'x': [1], 'y': [1]}).coefficients)\n"
        "reveal_type(port.r_round(0.45, 1))\n"
    )
    options = ["--config-file=", "--follow-imports=silent", "--python-executable", sys.executable]
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(ROOT)
        printed, _, _ = mypy.run([*options, f"--cache-dir={tmp_path}", str(script)])
    frame, series, number = printed.splitlines()[:3]
    assert "DataFrame" in frame and "Series" in series and "float" in number
