"""What the port only leaves does not excuse something else that it shows or writes in its place.

Each function says what stands in the way of a match, or returns "" if nothing does.
"""

from collections.abc import Callable

from port.harness.comparison import files, printed
from port.harness.comparison.results import choosing, naming, wholes
from port.harness.comparison.results.numbers import Shown
from port.harness.comparison.results.search import Search
from port.harness.comparison.verdict import Comparison
from port.harness.running.run import Output, Run


def of_numbers(found: list[Shown], search: Search) -> str:
    """The port shows a number that is near one of these, and that stands for nothing of R's."""
    for r in found:
        if r.is_lone and (rival := search.rival(r)):
            line = rival.output.line
            return f"The port has {r.number}, but at its line {line} it shows {rival.number}."
    return ""


def of_words(r: Output, python: Run) -> str:
    """The port shows R's words only with the opposite sense."""
    needed = set(choosing.words_needed(r))
    text = (r.value if isinstance(r.value, str) else r.text).strip()
    if not needed or "\n" in text:
        return ""
    lines = [line for each in python.made("shown", "said") for line in each.text.splitlines()]
    lines = [line for line in lines if needed <= set(printed.words_in(line))]
    if lines and all(printed.is_negated(line) != printed.is_negated(text) for line in lines):
        return f"R shows {text!r}, and the port {lines[0].strip()!r}."
    return ""


def of_a_whole(
    r: Output, holder: Output, free: list[Output], compared: Callable[[Output, Output], Comparison]
) -> str:
    """The port has R's value in `holder`, but shows or writes another of its kind."""
    for python in free:
        if python.way != r.way:
            continue
        if r.way == "written":
            verb = "writes"
            is_a_rival = files.value_of(python) is not None
        else:
            verb = "shows"
            is_alike = python.size and wholes.could_pair(r.value, python.value)
            is_a_rival = bool(is_alike and compared(r, python).differing)
        if is_a_rival:
            return (
                f"The port has it in {holder.name}, but what it {verb} is {naming.title(python)}."
            )
    return ""
