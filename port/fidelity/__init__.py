"""The one list of R and Python pairs, which both `lsqport verify` and the tests run."""

from port.fidelity import base, lecture, lm, post
from port.fidelity.pair import Pair

PAIRS: list[Pair] = [*post.PAIRS, *base.PAIRS, *lm.PAIRS, *lecture.PAIRS]
