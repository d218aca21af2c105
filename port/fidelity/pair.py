"""One check of the port against R."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from port.harness import Comparison
from port.harness.session.caller import Caller

HERE = Path(__file__).parent
# A wheel carries r_reference inside this package. In a clone it stands at the top.
R_REFERENCE = (
    HERE / "r_reference" if (HERE / "r_reference").is_dir() else HERE.parents[1] / "r_reference"
)


@dataclass(frozen=True)
class Pair:
    name: str
    file: str
    """In `r_reference`."""
    check: Callable[[Caller], Comparison]
    """Its inputs must have the same bits on every machine, or its record would go stale there."""

    @property
    def record(self) -> Path:
        return HERE / "records" / f"{re.sub(r'[^a-z0-9]+', '-', self.name.lower()).strip('-')}.json"

    def run(self, r: Caller) -> Comparison:
        r.source(R_REFERENCE / self.file)
        return self.check(r)
