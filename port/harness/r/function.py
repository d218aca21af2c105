"""The R side of a check: which function it is, how it is loaded, and its call."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from port.errors import InputError
from port.harness.errors import RError, refusing_deep_nesting
from port.harness.names import split_target
from port.harness.r.caller import Caller, RCode, Request, r_file
from port.harness.r.preloading import NOTHING, Preload, leading_packages
from port.harness.r.session import STOPPED
from port.harness.running import project
from port.harness.running.run import Ending, Output, Run
from port.harness.values.kinds import from_r, to_r

NEVER_RAN = re.compile(
    "no function named|could not find function|unused argument|is missing, with no default"
    "|object '.*' not found|there is no package|a twin's R code failed|only definitions are loaded"
)
"""R's errors that show a broken call, and not a refusal of its input."""


@dataclass(frozen=True)
class Twin:
    """One argument in two forms: code for R to evaluate, and a value for the port.

    Parameters
    ----------
    r : str
        R code, such as a function or a formula. It runs after the R file has.
    python : any

    Notes
    -----
    R's functions and formulas cannot cross to Python, nor Python's to R, so you give both.

    Examples
    --------
    >>> from port.harness import Twin, check
    >>> square = Twin(r="function(x) x^2", python=lambda x: x**2)
    >>> check("sapply", lambda values, f: [f(x) for x in values], [1.5, 2], square)
    R and Python agree on 2 values.
    """

    r: str
    python: Any


def read_r_file(file: Path) -> str:
    """The text of an R file."""
    return file.read_text(encoding="utf-8-sig", errors="replace")


class Original:
    """One call of an R function."""

    @refusing_deep_nesting()
    def __init__(
        self,
        target: str,
        arguments: Sequence[object],
        keywords: dict[str, object],
        seed: int | None,
        *,
        definitions_only: bool,
        timeout: float | None,
    ) -> None:
        source, function = split_target(target)
        if function.lower().endswith(".r") and Path(function).is_file():
            raise InputError(f"{function} names no R function. Write it as {function}:FUNCTION.")
        self.definitions_only = definitions_only
        self.timeout = timeout
        self.request = Request.to_call(
            function,
            [_as_typed_in_r(value) for value in arguments],
            _as_typed_in_r(keywords),
            seed,
            source and Path(source).name,
        )
        self.package = _package_of(Path(source).resolve()) if source else None
        self.files = (
            _files_of(str(self.package / "R" if self.package else source)) if source else []
        )
        self.files_read = list(self.files)
        """With any R files that these have been seen to source."""

    @property
    def folders(self) -> list[Path]:
        """Those that could be its project. A package's function has none."""
        if not self.files:
            return []
        return project.folders_for(self.files[0], read_r_file(self.files[0]))

    @property
    def sources(self) -> dict[str, str]:
        """The code of each of its files."""
        return {str(file): read_r_file(file) for file in self.files_read}

    @property
    def preload(self) -> Preload:
        """What may be loaded ahead."""
        if not self.files or self.package or self.definitions_only:
            return NOTHING
        return Preload(leading_packages(read_r_file(self.files[0])))

    def run(self, r: Caller) -> Run:
        """Load it and call it. An error that shows a broken call is raised, and is no outcome."""
        self.load(r)
        reply = r.reply(self.request, self.timeout)
        if reply.error is not None and NEVER_RAN.search(reply.error):
            raise RError(reply.error)
        with refusing_deep_nesting():
            outputs = [] if reply.error else [Output.of("returned", "", from_r(reply.value))]
        error = reply.error and reply.error.removeprefix(STOPPED)
        return Run([*outputs, *Output.of_files(reply.files)], Ending(error, reply.warnings))

    def load(self, r: Caller, rewritten: Mapping[str, str] | None = None) -> None:
        """Run its files. `rewritten` has the text that the copy holds in place of a file's own."""
        if self.package and r.live:
            r.live.answer(Request("imports", str(self.package)), self.timeout)
        for file in self.files:
            if self.definitions_only:
                text = (rewritten or {}).get(str(file)) or read_r_file(file)
                r.answer(Request("definitions", "", to_r({"text": text})), self.timeout)
                continue
            read = r.source(file, timeout=self.timeout)
            if rewritten is None:
                self.files_read += [path for path in read[1:] if path.suffix.lower() == ".r"]

    @refusing_deep_nesting()
    def call(self, r: Caller) -> object:
        """Call the function, once it is loaded."""
        return from_r(r.answer(self.request))


def _package_of(source: Path) -> Path | None:
    """The package's folder, if this is one or is its folder of code."""
    folders = [source, source.parent] if source.name == "R" else [source]
    for folder in folders:
        if (folder / "DESCRIPTION").is_file() and (folder / "R").is_dir():
            return folder
    return None


def _files_of(source: str) -> list[Path]:
    if not Path(source).is_dir():
        return [r_file(source)]
    files = [path for path in Path(source).iterdir() if path.suffix.lower() == ".r"]
    if not files:
        raise InputError(f"The folder {source} holds no R files. Name the folder that does.")
    return [r_file(file) for file in sorted(files)]


def _as_typed_in_r(value: Any) -> Any:
    """Whoever types 100000 in R gets a double, whose square, unlike an integer's, is no NA."""
    if isinstance(value, Twin):
        return RCode(value.r)
    if type(value) is dict:
        return {name: _as_typed_in_r(each) for name, each in value.items()}
    if type(value) in (list, tuple):
        return [_as_typed_in_r(each) for each in value]
    if type(value) is int and abs(value) <= 2**53:
        return float(value)
    return value
