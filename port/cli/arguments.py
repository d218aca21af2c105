"""Every command's arguments."""

import argparse
import re
from pathlib import Path
from typing import Any, NoReturn


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._negative_number_matcher = re.compile(r"-\.?\d")  # argparse takes -1e-3 for an option

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See {self.prog} --help.\n")


def parser() -> argparse.ArgumentParser:
    top = _Parser(
        prog="lsqport", description="Least squares by gradient descent, ported from R and proved against it."
    )
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary, add_arguments in [
        ("figures", "draw the post's figures, for its data or your own", _figures),
    ]:
        add_arguments(
            commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        )
    return top


def _figures(command: argparse.ArgumentParser) -> None:
    _output_options(command)
    add = command.add_argument_group("your own table").add_argument
    add("--data", type=Path, metavar="FILE", help="a CSV or TSV file")
    add("--x", metavar="COLUMN", help="the predictor")
    add("--y", metavar="COLUMN", help="the response")
    _table_options(command)
    add = command.add_argument_group("generated data (the post's by default)").add_argument
    add("--seed", type=int, help="as in set.seed (1)")
    add("--n", type=int, dest="N", help="how many points (50)")
    add("--slope", type=float, help="of the true line (2)")
    add("--intercept", type=float, help="of the true line (10)")
    add("--mean", type=float, help="of the noise (0)")
    add("--sd", type=float, help="of the noise (3)")
    add = command.add_argument_group(
        "the descent (the post's settings, or ones derived from the data)"
    ).add_argument
    add("--step", "--eps", type=float, help="for Figures 2 and 3 (0.001)")
    add(
        "--small-step",
        type=float,
        metavar="STEP",
        help="for Figure 4 (0.6 of the step; the post's text says 0.0005)",
    )
    add("--tolerance", "--delta", type=float, help="stop when the error is at most this (0.1)")
    add("--start", type=float, nargs=2, metavar=("INTERCEPT", "SLOPE"), help="the first guess (8 0.5)")
    add(
        "--standardise",
        action=argparse.BooleanOptionalAction,
        help="descend on standardised data (when needed)",
    )


def _output_options(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--out", type=Path, default=Path("figures"), metavar="DIR", help="where to write (figures)"
    )
    command.add_argument(
        "--format", choices=["png", "svg", "pdf"], default="png", help="of the figures (png)"
    )


def _table_options(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("reading tables").add_argument
    add("--decimal", choices=["point", "comma"], help="the decimal mark, if the file leaves it in doubt")
    add("--encoding", default="utf-8", help="of the file (utf-8)")


def reading_options(arguments: argparse.Namespace) -> dict[str, Any]:
    return {"decimal": {"point": ".", "comma": ","}.get(arguments.decimal), "encoding": arguments.encoding}
