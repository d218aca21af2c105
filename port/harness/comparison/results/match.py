"""What has been found for one of R's results, and where in the port it should stand."""

from dataclasses import dataclass, field

from port.harness.comparison.plots.systems import PlotVerdict
from port.harness.comparison.results import numbers
from port.harness.comparison.results.numbers import Shown
from port.harness.comparison.results.search import Span
from port.harness.comparison.verdict import Comparison
from port.harness.running.run import Output, Way

VALUES: tuple[Way, ...] = ("assigned", "shown")


@dataclass(eq=False)
class Match:
    """What was found for one of R's results."""

    r: Output
    python: Output | None = None
    whole: Comparison | None = None
    """The comparison of the two as objects or as files."""
    plots: PlotVerdict | None = None
    numbers: list[Shown] = field(default_factory=list)
    """R's single numbers, if those are what was looked for."""
    differing: list[tuple[Shown, Shown]] = field(default_factory=list)
    is_reordered: bool = False
    lacking_words: list[str] = field(default_factory=list)
    obstacle: str = ""
    """Why it is incomplete, if that is more than that the port lacks it."""

    @property
    def agrees(self) -> bool:
        """Whether it is accounted for."""
        if self.whole is not None:
            return self.whole.ok and not self.obstacle
        if self.plots is not None:
            return not (self.plots.differences or self.plots.lacking or self.obstacle)
        if self.differing or self.is_reordered or self.lacking_words or self.obstacle:
            return False
        is_prose = numbers.is_text(self.r)
        return (bool(self.numbers) or is_prose) and all(each.partner for each in self.numbers)

    @property
    def differs(self) -> bool:
        """Whether it has a pair, which is not the same."""
        if self.whole is not None:
            return self.whole.status == "differ"
        return bool(self.differing or self.is_reordered or (self.plots and self.plots.differences))


def with_spans(found: list[Match], position: dict[Output, int]) -> list[tuple[Match, Span]]:
    """Each match, with the stretch of the port between its neighbours' partners."""
    places = [_places(match, position) for match in found]
    before = [0]
    for own in places:
        before.append(max(own, default=before[-1]))
    after = [len(position)]
    for own in reversed(places):
        after.append(min(own, default=after[-1]))
    after.reverse()
    return [
        (match, (min(ends), max(ends)))
        for match, *ends in zip(found, before, after[1:], strict=False)
    ]


def _places(match: Match, position: dict[Output, int]) -> list[int]:
    partners = [each.partner.output for each in match.numbers if each.partner]
    if match.whole is not None and match.python and match.r.way in VALUES:
        partners = [match.python]
    return [position[each] for each in partners if each.is_result and not each.is_title]
