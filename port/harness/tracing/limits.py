"""How much of a run is kept. Both watchers follow these rules, so that their logs line up.

A run's first events are all kept. After that, only a sample of each site's runs is, with its last
one. If the two sides part later on, they run again with a second stretch kept whole, from there.
"""

from typing import NamedTuple

STRETCH_EVENTS = 10_000
STRETCH_CELLS = 5_000_000
"""A stretch ends at this many events, or once their values hold this many numbers."""
ALWAYS_KEPT = 3
"""How many of each site's first runs are kept wherever they come."""
SAMPLE_EVERY = 128
MOST_EVENTS = 200_000
MOST_CELLS = 20_000_000
"""Past these, nothing more is kept but each site's last run."""
PIECE_CELLS = 200_000
"""A longer piece of an R statement, such as a long loop's `1:n`, is not fetched."""
PROGRESS_EVERY = 262_144


class Zoom(NamedTuple):
    """Where the second stretch starts: at this run of this group of sites."""

    group: int = -1
    run: int = 0
