"""Which packages R may load ahead of a user's code, so that later checks find them loaded."""

import re
from typing import NamedTuple

PACKAGES = """
broom car dplyr estimatr forcats ggplot2 jsonlite knitr lme4 lmtest lubridate magrittr MASS Matrix
nlme purrr readr sandwich scales stringr survival tibble tidyr tidyverse viridis
"""
"""These work as well in a fork. data.table, for one, would use a single thread there."""
LEADING = re.compile(
    r"""
    (?: [\s;] | \#.*+ )*+
    (?: suppress(?:Messages|Warnings|PackageStartupMessages) \( )*+
    (?: library | require ) \( ["']? ([\w.]+) ["']? \)++
    """,
    re.VERBOSE,
)


class Preload(NamedTuple):
    """What is loaded ahead, and in which time zone, since lubridate takes note of that."""

    packages: tuple[str, ...] = ()
    zone: str | None = "UTC"
    """None stands for the system's."""

    def as_bytes(self) -> bytes:
        """For R's worker. With nothing to load, it is empty."""
        lines = [" ".join(dict.fromkeys(self.packages)), *filter(None, [self.zone])]
        return "\n".join(lines).encode() if self.packages else b""


NOTHING = Preload()


def leading_packages(code: str) -> tuple[str, ...]:
    """The usual packages that some code attaches before it does anything else."""
    packages = []
    position = 0
    while (found := LEADING.match(code, position)) and found[1] in PACKAGES.split():
        packages.append(found[1])
        position = found.end()
    return tuple(packages)
