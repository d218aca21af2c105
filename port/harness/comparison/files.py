"""Compare two files that the sides wrote: as tables, as JSON, or by the numbers in their text."""

import bz2
import contextlib
import gzip
import json
import lzma
import re
import zlib
from pathlib import PurePosixPath
from typing import Any

import pandas as pd

from port.errors import InputError
from port.harness.comparison import printed, written_tables
from port.harness.comparison.findings import Findings, Rules
from port.harness.comparison.places import Place, quoted
from port.harness.comparison.verdict import Comparison, compare_at
from port.harness.running import janitor
from port.harness.running.run import Output

DECOMPRESSORS = {".gz": gzip.decompress, ".bz2": bz2.decompress, ".xz": lzma.decompress}
TABLES = {".csv", ".tsv", ".tab"}
PICTURES = {".png", ".pdf", ".svg", ".jpg", ".jpeg", ".tif", ".tiff", ".eps", ".ps", ".bmp"}
JSON_DECIMALS = 4
"""R's jsonlite rounds to this many, unless it is told otherwise."""


def is_a_picture(name: str) -> bool:
    """Whether a file holds a plot, which is compared by what was drawn."""
    return PurePosixPath(name).suffix.lower() in PICTURES


def compare_files(r: Output, python: Output, rules: Rules) -> Comparison:
    """Their status is "could not run" if they are of no kind that can be read."""
    r_suffix, r_content = _unpacked(r)
    suffix, content = _unpacked(python)
    place = Place(f"read.csv({quoted(r.name)})", f"pd.read_csv({quoted(python.name)})")
    if r_content == content and not is_a_picture(r.name):
        return Comparison(r_content, content, Findings(empty_pairs=1), [])
    r_text = _as_text(r_content)
    text = _as_text(content)
    if r_text is None or text is None or is_a_picture(r.name):
        values = (value_of(r), value_of(python))
        if values[0] is None or values[1] is None:
            return Comparison(None, None, Findings(), [])
        return compare_at(Place(r.name, python.name), *values, rules)
    if r_suffix == suffix == ".json":
        with contextlib.suppress(ValueError):
            return _compare_json(r_text, text, Place(r.name, python.name), rules)
    are_tables = {r_suffix, suffix} <= TABLES or all(map(written_tables.is_a_table, (r_text, text)))
    if are_tables and (tables := written_tables.read_both(r_text, text)):
        result = compare_at(place, *tables, rules)
        if written_tables.separator(r_text) != written_tables.separator(text):
            result.findings.uncompared.append(f"the separator of {r.name}, which is another in R")
        return result
    return _compare_text(r_text, text, Place(r.name, python.name), rules)


def value_of(file: Output) -> Any:
    """The table or the JSON that a file holds, or None."""
    from port.tables import read_table
    from port.tables.formats import format_of

    suffix, content = _unpacked(file)
    text = _as_text(content)
    if text is not None and suffix == ".json":
        with contextlib.suppress(ValueError):
            return _with_tables(json.loads(text))
    if text is not None and (suffix in TABLES or written_tables.is_a_table(text)):
        return next(iter(written_tables.read_both(text, text) or []), None)
    kind = format_of(f"table{suffix}")
    if kind is None:
        return None
    folder = janitor.new_folder()
    try:
        copy = folder / f"table{suffix}"
        copy.write_bytes(content)
        tables = {}
        for sheet in kind.tables(content, file.name):
            tables[sheet] = read_table(copy, sheet=sheet).frame().reset_index(drop=True)
    except InputError:
        return None
    finally:
        janitor.remove(folder)
    return tables if len(tables) > 1 else next(iter(tables.values()))


def _unpacked(file: Output) -> tuple[str, bytes]:
    path = PurePosixPath(file.name.lower())
    if path.suffix in DECOMPRESSORS:
        with contextlib.suppress(OSError, EOFError, lzma.LZMAError, zlib.error):
            return PurePosixPath(path.stem).suffix, DECOMPRESSORS[path.suffix](file.value)
    return path.suffix, file.value


def _as_text(content: bytes) -> str | None:
    if b"\0" in content:
        return None
    return content.decode("utf-8-sig", "replace").replace("\r\n", "\n")


def _compare_json(r_text: str, text: str, place: Place, rules: Rules) -> Comparison:
    from_r = _with_tables(json.loads(r_text))
    result = compare_at(place, from_r, _with_tables(json.loads(text)), rules)
    if result.ok or re.search(rf"\.\d{{{JSON_DECIMALS + 1}}}\d*(?![\de])", r_text):
        return result
    rounded = compare_at(place, from_r, _with_tables(json.loads(text, parse_float=_rounded)), rules)
    rounded.findings.uncompared.append(f"the digits that R leaves out of {place.r}")
    return rounded if rounded.ok else result


def _rounded(text: str) -> float:
    number = float(text)
    return round(number, JSON_DECIMALS) if abs(number) > 1e-5 else float(f"{number:.4g}")


def _with_tables(value: Any) -> Any:
    """A list of records is a table, as it is to R."""
    if isinstance(value, dict):
        return {name: _with_tables(each) for name, each in value.items()}
    if isinstance(value, list) and value and all(isinstance(each, dict) for each in value):
        return pd.DataFrame(value)
    return value


def _compare_text(r_text: str, text: str, place: Place, rules: Rules) -> Comparison:
    """Its numbers must agree to the digits shown, and its words must be the same."""
    findings = Findings(empty_pairs=1)
    r_numbers = printed.numbers_in(r_text)
    numbers = printed.numbers_in(text)
    tolerance = rules.tolerance
    for r, python in zip(r_numbers, numbers, strict=False):
        if not printed.agree(r, python, tolerance.rtol, tolerance.atol):
            after = f" after {quoted(r.label)}" if r.label else ""
            findings.mismatch(place, f"R writes {r}{after}, and Python {python}.")
    if len(r_numbers) != len(numbers):
        problem = f"R writes {len(r_numbers):,} numbers and Python {len(numbers):,}."
        findings.mismatches.clear()
        findings.mismatch(place, problem)
    words = [printed.words_in(printed.NUMBER.sub(" ", each)) for each in (r_text, text)]
    if words[0] != words[1] and not findings.mismatches:
        pairs = zip([*words[0], "nothing"], [*words[1], "nothing"], strict=False)
        r_word, word = next(
            ((one, other) for one, other in pairs if one != other), ("less", "more")
        )
        findings.mismatch(place, f"Where R writes {quoted(r_word)}, Python writes {quoted(word)}.")
    return Comparison(r_text, text, findings, [])
