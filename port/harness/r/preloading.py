"""Which packages R may load ahead of a user's code, so that later checks find them loaded."""

import re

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


def leading_packages(code: str) -> tuple[str, ...]:
    """The usual packages that some code attaches before it does anything else."""
    packages = []
    position = 0
    while (found := LEADING.match(code, position)) and found[1] in PACKAGES.split():
        packages.append(found[1])
        position = found.end()
    return tuple(packages)
