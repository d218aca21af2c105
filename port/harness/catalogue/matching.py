"""Which rows explain a statement of a port, and the statement with each row's edit made."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from string import Template

from port.harness.catalogue.patterns import Fit, Pattern, holes, pattern
from port.harness.catalogue.rewriting import Site, rewritten
from port.harness.catalogue.source import Source
from port.harness.catalogue.table import Row, rows

IMPORTS = {
    "re": "import re",
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "pl": "import polars as pl",
    "stats": "from scipy import stats",
    "sm": "import statsmodels.api as sm",
    "pdist": "from scipy.spatial.distance import pdist",
    "factor": "from port import factor",
    "r_round": "from port import r_round",
    "seq": "from port import seq",
}
"""The names that a replacement may bring in."""

R_STRING_OR_COMMENT = re.compile(r"""("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`)|#.*""")


@dataclass(frozen=True)
class Match:
    """A row that may explain a statement.

    Attributes
    ----------
    row : Row
        Its `why` is the cause.
    edited : str or None
        The statement with the row's edit made. It is only a guess until the port has run with it.
        It is None if the row has no edit.
    imports : tuple of str
        The import lines that the edit needs, which the port may have already.
    """

    row: Row
    edited: str | None
    imports: tuple[str, ...] = ()


def without_comments(r_code: str) -> str:
    """R code, or a piece of it that need not parse."""
    return R_STRING_OR_COMMENT.sub(lambda found: found[1] or "", r_code)


def strings_in(r_code: str) -> list[str]:
    """What stands between its quotation marks, as it is written."""
    quoted = R_STRING_OR_COMMENT.findall(r_code)
    return [each[1:-1] for each in quoted if each.startswith(("'", '"'))]


def matches(r_code: str, statement: str) -> list[Match]:
    """The rows whose R function this R code calls, and whose obvious form this statement has.

    A row gives one match for each place in the statement, and one more for all places at once.

    Examples
    --------
    >>> matches("s <- sd(x)", "s = np.std(x)")[0].edited
    's = np.std(x, ddof=1)'
    """
    try:
        source = Source(statement)
    except SyntaxError:
        return []
    code = without_comments(r_code)
    bare = R_STRING_OR_COMMENT.sub('""', code)
    found = []
    for row in rows():
        if not any(_calls(bare, name) for name in row.r_names):
            continue
        if row.unless and re.search(row.unless, code):
            continue
        found += _row_matches(row, code, source)
    return found


def _calls(code: str, name: str) -> bool:
    """Whether the code calls this function, or hands it to another, or uses this operator."""
    name = name.rpartition("::")[2]
    if name not in code:
        return False
    if not name[0].isalpha():
        return True
    word = re.escape(name)
    called = rf"(?<![\w.$]){word}\s*\("
    handed = rf"([,=]|::)\s*{word}\s*[,)]"
    return re.search(f"{called}|{handed}", code) is not None


def _row_matches(row: Row, code: str, source: Source) -> list[Match]:
    readings = []
    for found in re.finditer(row.when or r"\A", code):
        if found.groupdict("") not in readings:
            readings.append(found.groupdict(""))
    sites: list[Site] = []
    for groups in readings:
        for old, new in row.edits:
            sites += _sites(source, old, new, groups)
    edits = [_edit(row, source, [site]) for site in sites]
    useful = [site for site, edit in zip(sites, edits, strict=True) if edit]
    if len(useful) > 1:
        edits.append(_edit(row, source, useful))
    if useful:
        return list(dict.fromkeys(edit for edit in edits if edit))
    if readings and any(any(_fits(source, pattern(form))) for form in row.forms):
        return [Match(row, None)]
    return []


def _fits(source: Source, form: Pattern) -> Iterator[Fit]:
    for node in source.expressions():
        if fit := form.fit(node):
            yield fit


def _sites(source: Source, old: str, new: str, groups: dict[str, str]) -> Iterator[Site]:
    try:
        form = pattern(Template(old).safe_substitute(groups))
        replacement = pattern(Template(new).safe_substitute(groups))
    except SyntaxError:
        return  # R's text is not Python
    if isinstance(form.root, ast.Constant):
        yield from _sites_in_strings(source, form, replacement)
        return
    for fit in _fits(source, form):
        node = fit[form.root]
        if _is_in_order(source, replacement.fit(node) or {}, groups):
            continue
        if not _is_made(source, node, form, replacement):
            yield Site(source.spans[node], node, fit, replacement)


def _sites_in_strings(source: Source, form: Pattern, replacement: Pattern) -> Iterator[Site]:
    wanted = re.compile(re.escape(form.text[1:-1]))
    for node in source.expressions():
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            for found in wanted.finditer(source.text, *source.spans[node]):
                yield Site(found.span(), None, {}, replacement)


def _is_made(source: Source, node: ast.AST, form: Pattern, replacement: Pattern) -> bool:
    """Whether the pattern fits only because the edit's own result would fit it again.

    `f(X)` fits both `f(1 / x)` and a part of `f(x) + 1`.
    """
    if form.fit(replacement.root) and not replacement.fit(form.root) and replacement.fit(node):
        return True
    if not any(form.fit(part) for part in replacement.expressions()[1:]):
        return False
    for outer in source.around(node):
        fit = replacement.fit(outer) or {}
        if any(fitted is node and form.fit(part) for part, fitted in fit.items()):
            return True
    return False


def _is_in_order(source: Source, fit: Fit, groups: dict[str, str]) -> bool:
    """Whether an edit that moves arguments is needless, given how its replacement fits.

    A group of `when` that is named for a capital letter says which of R's arguments that is.
    """
    for letter, node in holes(fit).items():
        if letter in groups and _last_word(groups[letter]) == _last_word(source.text_of(node)):
            return True
    return False


def _last_word(code: str) -> str:
    return "".join(re.findall(r"[^\W_]+", code)[-1:])


def _edit(row: Row, source: Source, sites: list[Site]) -> Match | None:
    """The match, unless the edit changes nothing or leaves no Python."""
    try:
        edited = Source(rewritten(source, sites))
    except SyntaxError:
        return None
    if ast.compare(edited.tree, source.tree):
        return None
    new_names = _names(edited) - _names(source)
    imports = tuple(line for name, line in IMPORTS.items() if name in new_names)
    return Match(row, edited.text, imports)


def _names(source: Source) -> set[str]:
    return {node.id for node in ast.walk(source.tree) if isinstance(node, ast.Name)}
