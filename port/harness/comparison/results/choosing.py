"""Which of R's outputs are results to account for, once the user's options have had their say."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from port.errors import InputError
from port.harness.comparison import files, printed
from port.harness.comparison.results import naming, numbers
from port.harness.comparison.selection import Selection
from port.harness.names import same_name
from port.harness.running.run import Output, Run

GLANCE = re.compile(r"\.(head|tail)\(\d*\)\)?$|^(plt|ax|sns)\.")
WORDS_FOR_NUMBERS = {"true", "false", "na", "nan", "inf"}


def results_of(run: Run, script: Path, project: Path, selection: Selection) -> Iterator[Output]:
    """A variable that `only` names is a result, even if it is used again."""
    has_plots = bool(run.made("drawn"))
    for output in run.outputs:
        name = naming.bare(output)
        place = f"{script.name}:{output.line}"
        is_taken = [selection.takes(name), selection.takes(place)]
        if not (any(is_taken) if selection.only else all(is_taken)):
            continue
        if any((same_name(each),) in selection.ignore for each in (name, place)):
            continue
        is_result = output.is_result or (bool(selection.only) and output.is_final)
        if not is_result or (output.way == "written" and has_plots and files.is_a_picture(name)):
            continue
        if not _is_the_runs_folder(output, project):
            yield output


def _is_the_runs_folder(output: Output, project: Path) -> bool:
    if output.way not in ("assigned", "shown"):
        return False
    return isinstance(output.value, str) and output.value.startswith(str(project))


def words_needed(output: Output) -> list[str]:
    """The words of a text that the script worked out, or that an `if` chose."""
    if not output.is_own or output.is_title or not numbers.is_text(output):
        return []
    text = output.value if isinstance(output.value, str) else output.text
    code = output.name.replace("\\n", " ").replace("\\t", " ")
    is_a_choice = output.is_chosen or "ifelse(" in code or "if (" in code
    spelt_out = set() if is_a_choice else set(printed.words_in(code))
    words = printed.words_in(printed.NUMBER.sub(" ", text))
    return [word for word in dict.fromkeys(words) if word not in spelt_out | WORDS_FOR_NUMBERS]


def refuse_unknown_names(selection: Selection, python: Run) -> None:
    """Whoever names a result means it to be compared, or to be left out."""
    names = {naming.bare(output) for output in python.outputs}
    if not selection.only:
        for name in names:
            selection.takes(name)
    for path, name in selection.rename.items():
        if len(path) == 1 and name not in names:
            raise InputError(f"rename names {name}, which Python lacks. Check its spelling.")
    selection.refuse_unknown_names("result")


def shared_by_name(
    results: list[Output], are_namesakes: Callable[[Output, Output], bool], python: Run
) -> list[Output]:
    """An old record cannot tell results from working. Its variables count if the port has them."""
    finals = [each for each in python.outputs if each.is_final]
    return [
        r for r in results if r.way != "assigned" or any(are_namesakes(r, each) for each in finals)
    ]


def is_worth_a_note(output: Output) -> bool:
    """Whether a result that only the port has is more than words, a glance or part of a plot."""
    if output.way == "said":
        return not output.is_title and bool(printed.numbers_in(output.text))
    if GLANCE.search(output.name):
        return False
    return not (output.way == "written" and files.is_a_picture(output.name))
