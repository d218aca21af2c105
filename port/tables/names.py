"""Find the column that a user means by a name."""

import re
import unicodedata
from collections.abc import Sequence


def r_name(name: str) -> str:
    """The name that R's `read.csv` gives a column."""
    dotted = re.sub(r"[^\w.]", ".", name)
    if re.match(r"[^\W\d_]|\.(?!\d)", dotted):
        return dotted
    return f"X{dotted}"


def find(name: str, header: Sequence[str]) -> list[int]:
    """The positions that a name matches: as written, else as R spells it, else in any case."""
    name = unicodedata.normalize("NFC", name)
    found = [j for j, heading in enumerate(header) if heading == name]
    if found:
        return found
    in_r = {j: r_name(heading) for j, heading in enumerate(header) if heading}
    found = [j for j in in_r if in_r[j] == name]
    if found:
        return found
    return [j for j in in_r if name.casefold() in (header[j].casefold(), in_r[j].casefold())]
