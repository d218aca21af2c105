"""Steps from records of earlier formats, as today's."""

from typing import Any

OLD_DEFINITIONS = "\nfor (statement in parse(text = text, keep.source = FALSE"
"""Up to format 2, to load a file's definitions was to evaluate code that started so."""


def upgraded(step: dict[str, Any], record_format: int) -> dict[str, Any]:
    """Format 1 differs from 2 only in tracking fewer files, and so needs no change of its own."""
    if record_format >= 3:
        return step
    if str(step.get("eval")).startswith(OLD_DEFINITIONS):
        del step["eval"]
        step["definitions"] = ""
    if "script" in step:
        step["is_old_script"] = True
    return step
