"""Hypergeometric draws, by HIN or by H2PE (Kachitvichyanukul and Schmeiser, 1985)."""

import math
from typing import NamedTuple

import numpy as np

from port.numerics.compiling import helper
from port.random.arithmetic import floor
from port.random.binomial import LARGEST_SIZE
from port.random.mersenne_twister import State, next_uniform

LARGE_MODE = 10
SMALL_LOG_FACTORIALS = tuple(math.log(math.factorial(k)) for k in range(8))
LOG_ROOT_2_PI = 0.5 * math.log(2 * math.pi)


class Urn(NamedTuple):
    """The algorithm counts the rarer colour, in the smaller of what is taken and what is left."""

    rare: float
    common: float
    k: float


class Hat(NamedTuple):
    """A rectangle between two exponential tails."""

    left: float
    right: float
    left_rate: float
    right_rate: float
    p2: float
    p3: float
    """The areas of the three regions, added up. The rectangle's is its width."""


class Hypergeometric(NamedTuple):
    """The balls as they were given, and as the algorithm sees them."""

    white: float
    taken: float
    urn: Urn
    mode: float
    weight: float
    """The chance of zero if the mode is small, or else the mode's `_log_weight`."""
    hat: Hat


@helper
def prepare_hypergeometric(white: float, black: float, taken: float) -> Hypergeometric:
    """From the numbers of balls, which R rounds."""
    white = float(np.rint(white))
    black = float(np.rint(black))
    taken = float(np.rint(taken))
    total = white + black
    urn = Urn(min(white, black), max(white, black), min(taken, total - taken))
    no_hat = Hat(0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
    are_counts = 0 <= white <= LARGEST_SIZE and 0 <= black <= LARGEST_SIZE
    if not (are_counts and 0 <= taken <= min(total, LARGEST_SIZE)):
        return Hypergeometric(math.nan, taken, urn, 0.0, 0.0, no_hat)

    mode = floor((urn.k + 1) * (urn.rare + 1) / (total + 2))
    if mode >= LARGE_MODE:
        return Hypergeometric(white, taken, urn, mode, _log_weight(mode, urn), _hat(mode, urn))
    log_chance = _log_factorial(urn.common) + _log_factorial(total - urn.k)
    log_chance = log_chance - _log_factorial(urn.common - urn.k) - _log_factorial(total)
    return Hypergeometric(white, taken, urn, mode, math.exp(log_chance), no_hat)


@helper
def draw_hypergeometric(state: State, balls: Hypergeometric) -> float:
    """One draw of the number of white balls taken."""
    urn = balls.urn
    if math.isnan(balls.white):
        return math.nan
    if min(urn.rare, urn.k) == 0:
        count = 0.0
    elif balls.mode < LARGE_MODE:
        count = _by_inversion(state, balls)
    else:
        count = _by_rejection(state, balls)
    if 2 * balls.taken >= urn.rare + urn.common:  # those that are left were counted
        count = urn.rare - count
    return count if balls.white == urn.rare else balls.taken - count


@helper
def _log_factorial(k: float) -> float:
    if k < len(SMALL_LOG_FACTORIALS):
        return SMALL_LOG_FACTORIALS[int(k)]
    return LOG_ROOT_2_PI + (k + 0.5) * math.log(k) - k + (1 / 12 - 1 / 360 / (k * k)) / k


@helper
def _log_weight(y: float, urn: Urn) -> float:
    """The chance of y is a constant over the exponential of this."""
    weight = _log_factorial(y) + _log_factorial(urn.rare - y) + _log_factorial(urn.k - y)
    return weight + _log_factorial(urn.common - urn.k + y)


@helper
def _step(y: float, urn: Urn) -> float:
    """The chance of y, over that of y − 1."""
    return (urn.rare - y + 1) * (urn.k - y + 1) / y / (urn.common - urn.k + y)


@helper
def _by_inversion(state: State, balls: Hypergeometric) -> float:
    while True:
        u = next_uniform(state)
        chance = balls.weight
        y = 0.0
        while chance > 0:
            if u <= chance:
                return y
            u -= chance
            y += 1
            chance *= _step(y, balls.urn)


@helper
def _hat(mode: float, urn: Urn) -> Hat:
    total = urn.rare + urn.common
    variance = (total - urn.k) * urn.k * urn.rare * urn.common / (total - 1) / total / total
    reach = floor(1.5 * math.sqrt(variance))
    left = mode - reach
    right = mode + reach + 1
    left_rate = math.log(_step(left, urn))
    right_rate = -math.log(_step(right, urn))
    peak = _log_weight(mode, urn)
    p2 = right - left + math.exp(peak - _log_weight(left, urn)) / left_rate
    p3 = p2 + math.exp(peak - _log_weight(right - 1, urn)) / right_rate
    return Hat(left, right, left_rate, right_rate, p2, p3)


@helper
def _by_rejection(state: State, balls: Hypergeometric) -> float:
    left, right, left_rate, right_rate, p2, p3 = balls.hat
    p1 = right - left
    while True:
        u = next_uniform(state) * p3
        v = next_uniform(state)
        if u < p1:
            x = left + u
        elif u <= p2:
            x = left + math.log(v) / left_rate
            v = v * (u - p1) * left_rate
        else:
            x = right - math.log(v) / right_rate
            v = v * (u - p2) * right_rate
        y = float(int(x))
        if 0 <= y <= min(balls.urn.rare, balls.urn.k) and _is_under_the_curve(y, v, balls):
            return y


@helper
def _is_under_the_curve(y: float, v: float, balls: Hypergeometric) -> bool:
    """Whether v is at most the chance of y, over that of the mode."""
    if balls.mode >= 100 and y > 50:
        return v == 0 or math.log(v) <= balls.weight - _log_weight(y, balls.urn)
    steps = 1.0
    for i in range(int(min(y, balls.mode)) + 1, int(max(y, balls.mode)) + 1):
        steps *= _step(float(i), balls.urn)
    return v <= steps if y > balls.mode else v * steps <= 1
