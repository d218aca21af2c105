"""Draw a command's figures and write them with its other files, all or none."""

import argparse
from collections.abc import Callable, Mapping

import matplotlib
from plotnine import ggplot

from port.errors import InputError
from port.figures.rendering import render
from port.files import write_files


def write_figures(
    arguments: argparse.Namespace, figures: Mapping[str, Callable[[], ggplot]], others: Mapping[str, bytes]
) -> str:
    """Return a line that says what was written."""
    names = [*(f"{name}.{arguments.format}" for name in figures), *others]
    paths = [arguments.out / name for name in names]
    if (data := getattr(arguments, "data", None)) and data.resolve() in [path.resolve() for path in paths]:
        raise InputError(f"The output would replace your data, {data}. Choose another folder with --out.")
    matplotlib.use("agg")
    images = [render(make(), arguments.format) for make in figures.values()]
    write_files(dict(zip(paths, [*images, *others.values()], strict=True)))
    return f"Wrote {', '.join(names)} in {arguments.out}"
