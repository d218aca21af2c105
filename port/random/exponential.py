"""Standard exponential draws, by the algorithm SA of Ahrens and Dieter (1972)."""

import math

import numpy as np

from port.numerics.compiling import helper
from port.random.mersenne_twister import State, next_uniform

LN2 = math.log(2)
Q = (*np.cumsum([LN2**k / math.factorial(k) for k in range(1, 16)]).tolist(), 1.0)
"""The chance that the fraction is the least of up to k uniforms."""
MULTIPLES_OF_LN2 = np.cumsum([0, *[LN2] * 40])  # added one at a time, which rounds as R does
SURE_ZEROS = np.array([8 - byte.bit_length() for byte in range(256)])
POWERS_OF_2 = 2.0 ** np.arange(10)


@helper
def next_exponential(state: State) -> float:
    """The leading zero bits of a uniform give a multiple of ln 2, and the rest give a fraction."""
    u = next_uniform(state)
    zeros = SURE_ZEROS[int(256 * u)]  # or the loop below would end where no processor can guess
    u *= float(POWERS_OF_2[zeros + 1])
    while u <= 1:
        u += u
        zeros += 1
    whole = float(MULTIPLES_OF_LN2[zeros])
    u -= 1
    if u <= LN2:
        return whole + u

    least = min(next_uniform(state), next_uniform(state))
    k = 1
    while u > Q[k]:
        least = min(least, next_uniform(state))
        k += 1
    return whole + least * LN2
