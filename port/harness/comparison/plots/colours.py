"""The colours that a script sets, which count, apart from the libraries' own, which do not."""

import numpy as np

from port.harness.comparison.plots.drawing import Drawing, Layer, Palette

NEAR = 4
"""Each channel may be this far off, of 255, since the libraries sample a palette differently."""
NAMESAKES = {
    ("#00FF00", "#008000"): "green",
    ("#BEBEBE", "#808080"): "grey",
    ("#A020F0", "#800080"): "purple",
    ("#B03060", "#800000"): "maroon",
}
"""The names that are one shade in R and another in Matplotlib."""


def chosen(one: Layer, other: Layer, r: Drawing, python: Drawing) -> list[str]:
    """Which of colour and fill either script chose for a layer, other than as a gradient."""
    names = []
    for name in ("colour", "fill"):
        palettes = [plot.palettes[name] for plot in (r, python) if name in plot.palettes]
        has_palette = any(each.is_chosen and not each.ends for each in palettes)
        is_set = name in one.constants or name in other.constants
        is_shown = name in one.data and name in other.data
        if is_shown and (is_set or (has_palette and f"mapped.{name}" in one.data)):
            names.append(name)
    return names


def are_alike(r: str, python: str) -> bool:
    """Whether two colours, as #RRGGBB or "none", are the same to the eye."""
    if "none" in (r, python):
        return r == python
    channels = zip(bytes.fromhex(r[1:]), bytes.fromhex(python[1:]), strict=True)
    return all(abs(one - other) <= NEAR for one, other in channels)


def gradient_difference(r: Palette, python: Palette) -> str | None:
    """The libraries blend colours differently, so a gradient goes by its ends and its middle."""
    if bool(r.ends) != bool(python.ends):
        return "One side's is a gradient, and the other's has a colour for each level"
    if not (r.ends and python.ends and (r.is_chosen or python.is_chosen)):
        return None
    if r.is_binned != python.is_binned:
        return "One side's is smooth, and the other's goes in steps"
    if r.span and python.span and not np.allclose(r.span[:2], python.span[:2]):
        spans = [" to ".join(f"{end:.6g}" for end in each[:2]) for each in (r.span, python.span)]
        return f"R's spans the values from {spans[0]}, and Python's those from {spans[1]}"
    if r.span and python.span and not np.allclose(r.span[2:], python.span[2:]):
        return "The two gradients have other midpoints"
    if r.middle and python.middle and not are_alike(r.middle, python.middle):
        return f"R's passes through {r.middle}, and Python's through {python.middle}"
    pairs = zip(r.ends, python.ends, strict=True)
    if all(are_alike(*pair) or pair in NAMESAKES for pair in pairs):
        return None
    return f"R's runs from {' to '.join(r.ends)}, and Python's from {' to '.join(python.ends)}"
