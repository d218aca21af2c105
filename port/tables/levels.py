"""Notice categories that are probably one, spelt in several ways."""

import unicodedata

import pandas as pd


def near_twins(column: pd.Series) -> list[str]:
    """The first set of spellings that differ only in case, spacing or a closing stop, if any do."""
    spellings: dict[str, list[str]] = {}
    for level in column.dropna().unique():
        spellings.setdefault(_essence(level), []).append(level)
    return next((twins for twins in spellings.values() if len(twins) > 1), [])


def _essence(level: str) -> str:
    plain = unicodedata.normalize("NFKC", level).casefold().replace("’", "'")
    visible = "".join(each for each in plain if unicodedata.category(each) != "Cf")
    return "".join(visible.split()).rstrip(".,;:") or level
