"""Draw a command's figures and write them with its other files, all or none."""

import argparse
import sys
import warnings
from collections.abc import Callable, Mapping

import matplotlib
from plotnine import ggplot

from port.errors import InputError
from port.figures.rendering import render_all
from port.files import write_files


def write_figures(
    arguments: argparse.Namespace,
    figures: Mapping[str, Callable[[], ggplot]],
    other_files: Mapping[str, bytes],
) -> str:
    """Return a line that says what was written."""
    names = [f"{name}.{arguments.format}" for name in figures] + list(other_files)
    paths = [arguments.out / name for name in names]
    data = getattr(arguments, "data", None)
    if data and data.resolve() in [path.resolve() for path in paths]:
        raise InputError(
            f"The output would replace your data, {data}. Choose another folder with --out."
        )

    matplotlib.use("agg")
    with warnings.catch_warnings(record=True) as noticed:
        images = render_all(list(figures.values()), arguments.format)
    if any("missing from font" in str(warning.message) for warning in noticed):
        print(
            "lsqport: some characters of the names have no font here. "
            "Install Noto Sans CJK to show them.",
            file=sys.stderr,
        )
    write_files(dict(zip(paths, [*images, *other_files.values()], strict=True)))
    return f"Wrote {', '.join(names)} in {arguments.out}"
