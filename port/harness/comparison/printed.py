"""The numbers in printed text, each with the precision to which it is shown."""

import math
import re
from typing import NamedTuple

NUMBER = re.compile(
    r"(?P<bound><\s?)?(?<![\w.])(?<!\w[$_])(?P<sign>(?<![\w)\]%])[-−])?"
    r"(?P<digits>\d{1,3}(?:,\d{3})+(?![\d,])(?:\.\d+)?|\d+(?:\.\d+)?|\.\d+)"
    r"(?:[eE](?P<power>[-+]?\d+))?(?![\d_]|\.\d|(?:st|nd|rd|th)\b)"
    r"|(?<![\w.])(?P<word>-?[Ii]nf|NaN|nan|NA|TRUE|FALSE|True|False)(?![\w.]|'s)"
)
WORDS = {"na": "nan", "true": "1", "false": "0"}
NO_RESULTS = re.compile(
    r"^ *\[\[?\d+,?\]\]?|\[,\d+\]|\b\d\d?:\d\d:\d\d(\.\d+)?|\x1b\[[\d;]*m"
    r"|\b(np\.)?(float|u?int)\d+\b|^Signif\. codes:.*|^Call:\n(.+\n)+|^# A tibble.*|\b0x[\da-f]+",
    re.MULTILINE,
)
"""R's row numbers, the time of day, colours, the names of types, and a model's call and legend."""
FORMATTING = re.compile(r"round|signif|format|sprintf|digits|percent|comma|pretty|\d[feg%]\b|\d%")
"""Code with one of these chooses its digits. Otherwise a language shows all that it would."""
NEGATION = re.compile(r"\b(?:not?|non|never|cannot|fail\w*)\b|n't\b", re.IGNORECASE)
CHANCE_DIGITS = 4
"""Two numbers with fewer digits than this may be equal by chance."""


class Number(NamedTuple):
    """One number that is shown."""

    value: float
    margin: float = 0.0
    """Half a unit in the last place that is shown."""
    label: str = ""
    """The text before it on its line, or its place in a value."""
    text: str = ""
    is_bound: bool = False
    """Whether it stands for anything smaller, as in "< 2e-16"."""
    is_percent: bool = False

    def __str__(self) -> str:
        return self.text or f"{self.value:.10g}"


def numbers_in(text: str, *, least_digits: int = 0) -> list[Number]:
    """With `least_digits`, a shorter number is taken to have lost only trailing zeros."""
    text = NO_RESULTS.sub(" ", text)
    numbers = []
    end = 0
    for found in NUMBER.finditer(text):
        label = text[end : found.start()].rpartition("\n")[2].strip(" \t:=,;([{'\"")
        end = found.end()
        if found["word"]:
            word = found["word"].lower()
            numbers.append(Number(float(WORDS.get(word, word)), 0, label, found[0]))
            continue
        digits = found["digits"].replace(",", "")
        value = float(f"{'-' if found['sign'] else ''}{digits}e{found['power'] or 0}")
        places = len(digits.partition(".")[2]) - int(found["power"] or 0)
        margin = 0.5 * 10.0 ** min(-places, 300)
        if digits.isdigit() and not found["power"] and len(digits) < 5:  # a count
            margin = 0
        if least_digits:
            margin = min(margin, _half_unit(value, least_digits))
        is_bound = bool(found["bound"]) and 0 < value <= 0.001
        is_percent = text[end : end + 1] == "%"
        shown = found[0].strip() + ("%" if is_percent else "")
        numbers.append(Number(value, margin, label, shown, is_bound, is_percent))
    return numbers


def _half_unit(value: float, digits: int) -> float:
    if value == 0 or not math.isfinite(value):
        return 0
    return 0.5 * 10.0 ** (math.floor(math.log10(abs(value))) + 1 - digits)


def agree(r: Number, python: Number, rtol: float, atol: float = 0) -> bool:
    """Whether they are the same, to the digits that the less precise of them shows."""
    if not (math.isfinite(r.value) and math.isfinite(python.value)):
        return r.value == python.value or (math.isnan(r.value) and math.isnan(python.value))
    if r.is_percent != python.is_percent and agree(_as_a_share(r), _as_a_share(python), rtol, atol):
        return True
    for bound, other in ((r, python), (python, r)):
        if bound.is_bound and 0 <= other.value <= bound.value + other.margin:
            return True
    allowed = max(r.margin, python.margin) * (1 + 1e-6) + rtol * abs(r.value) + atol
    return abs(r.value - python.value) <= allowed


def _as_a_share(number: Number) -> Number:
    if not number.is_percent:
        return number
    return number._replace(value=number.value / 100, margin=number.margin / 100, is_percent=False)


def is_telling(r: Number, python: Number) -> bool:
    """Whether two numbers that agree could hardly do so by chance."""
    if not math.isfinite(r.value) or r.is_bound or python.is_bound or r.value == 0:
        return False
    own_digits = len(f"{abs(r.value):.11e}".partition("e")[0].replace(".", "").rstrip("0"))
    if r.is_percent != python.is_percent and abs(r.value - python.value) > abs(r.value) / 2:
        return is_telling(_as_a_share(r), _as_a_share(python))
    margin = max(r.margin, python.margin)
    shown_digits = math.log10(abs(r.value) / (2 * margin)) + 1 if margin else math.inf
    return min(own_digits, shown_digits) >= CHANCE_DIGITS


def words_in(text: str) -> list[str]:
    """The words of some text, in small letters."""
    return re.findall(r"[^\W\d_]+", NO_RESULTS.sub(" ", text).lower())


def is_negated(text: str) -> bool:
    """Whether a sentence denies what it would otherwise say."""
    return len(NEGATION.findall(text)) % 2 == 1
