"""One check of the port against R."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from port.harness import Comparison
from port.harness.r.caller import Caller

HERE = Path(__file__).parent
# A wheel carries r_reference inside this package. In a clone it stands at the top.
R_REFERENCE = HERE / "r_reference"
if not R_REFERENCE.is_dir():
    R_REFERENCE = HERE.parents[1] / "r_reference"


@dataclass(frozen=True)
class Pair:
    """A check, and the file in `r_reference` that holds its R side."""

    name: str
    file: str
    check: Callable[[Caller], Comparison]
    """Its inputs must have the same bits on every machine, or its record would go stale there."""

    @property
    def record(self) -> Path:
        """Where R's answers are kept."""
        stem = re.sub(r"[^a-z0-9]+", "-", self.name.lower()).strip("-")
        return HERE / "records" / f"{stem}.json"

    def run(self, r: Caller) -> Comparison:
        """Source the file, and check."""
        r.source(R_REFERENCE / self.file)
        return self.check(r)
