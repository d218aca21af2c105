"""The R side of a check: which function it is, how it is loaded, and its call."""

import re
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from port.errors import InputError
from port.harness.errors import refusing_deep_nesting
from port.harness.r.caller import Caller, RCode, Request, r_file
from port.harness.values.kinds import from_r, to_r

ONE_AT_A_TIME = threading.RLock()  # a check is several requests, and another's reset would undo it

LOAD_DEFINITIONS = """
for (statement in parse(text = text, keep.source = FALSE, encoding = "UTF-8")) {
  assigns <- is.call(statement) && deparse(statement[[1]])[1] %in% c("<-", "=", "<<-")
  if (assigns && is.call(statement[[3]]) && identical(statement[[3]][[1]], quote(`function`))) {
    eval(statement, globalenv())
  }
}
"""
GUARD_THE_REST = """
for (statement in parse(text = text, keep.source = FALSE, encoding = "UTF-8")) local({
  if (!is.call(statement) || !deparse(statement[[1]])[1] %in% c("<-", "=", "<<-")) return()
  name <- all.vars(statement[[2]])[1]
  value <- statement[[3]]
  is.definition <- is.call(value) && identical(value[[1]], quote(`function`))
  if (is.definition) return(eval(statement, globalenv()))
  # A variable named t or df does not hide the function of that name.
  is.function.too <- exists(name, parent.env(globalenv()), mode = "function")
  if (is.na(name) || (is.function.too && !"function" %in% all.names(value))) return()
  delayedAssign(name, assign.env = globalenv(), stop(
    "the file sets ", name, ", but only definitions are loaded. Pass it as an argument.",
    call. = FALSE
  ))
})
"""
"""Or a name that a skipped statement sets would keep some other value, as `pi` would."""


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


def split_target(target: str) -> tuple[str | None, str]:
    """Split "model.R:fit" into a file and a function. "stats::mad" and "sd" have no file."""
    found = re.fullmatch(r"(.*[^:]):([^:]+)", target)
    if found is None:
        return None, target
    return found[1], found[2]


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
        self.files = _files_of(source) if source else []
        self.files_read = list(self.files)
        """With any R files that these have been seen to source."""

    @property
    def sources(self) -> dict[str, str]:
        """The code of each of its files."""
        return {str(file): read_r_file(file) for file in self.files_read}

    def load(self, r: Caller, rewritten: Mapping[str, str] | None = None) -> None:
        """Run its files. `rewritten` has the text to take in place of a file's own."""
        for file in self.files:
            if self.definitions_only:
                text = (rewritten or {}).get(str(file)) or read_r_file(file)
                r.answer(Request("eval", LOAD_DEFINITIONS, to_r({"text": text})), self.timeout)
                if r.live is not None:
                    r.live.eval(GUARD_THE_REST, text=text)
                continue
            read = r.source(file, timeout=self.timeout)
            if rewritten is None:
                self.files_read += [path for path in read[1:] if path.suffix.lower() == ".r"]

    @refusing_deep_nesting()
    def call(self, r: Caller, timeout: float | None = None) -> object:
        """Call the function, once it is loaded."""
        return from_r(r.answer(self.request, timeout))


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
