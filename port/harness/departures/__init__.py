"""Where a port departs from its R: as text, as JSON and as a page. `explain` finds it."""
