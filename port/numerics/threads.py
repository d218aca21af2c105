"""Share long passes over rows among the processor's cores."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

PART_CELLS = 1_000_000
MOST_PARTS = 16

# BLAS's own threads would fight ours, so they are stood down meanwhile. That setting belongs to
# the whole process, so only one caller at a time may change it.
_blas = cache(ThreadpoolController)
_TURN = threading.Lock()


def in_threads(work: Callable[[Item], Result], items: Sequence[Item], cells: int) -> list[Result]:
    """Do `work` on each item: side by side if they cover enough `cells` and the cores are free."""
    is_worth_it = cells >= 2 * PART_CELLS and len(items) > 1
    if not is_worth_it or not _TURN.acquire(blocking=False):
        return [work(item) for item in items]
    try:
        with _blas().limit(limits=1, user_api="blas"), ThreadPoolExecutor(os.cpu_count()) as pool:
            return list(pool.map(work, items))
    finally:
        _TURN.release()


def by_parts(work: Callable[[slice], Result], rows: int, columns: int) -> list[Result]:
    """Do `work` on each part of the rows.

    The parts depend on the size alone, so that sums do not vary with the number of cores.
    """
    cells = rows * columns
    if cells < 2 * PART_CELLS:
        return [work(slice(0, rows))]
    count = min(MOST_PARTS, cells // PART_CELLS, rows // (64 * columns))
    count = max(1, count - count % 2)
    parts = [slice(rows * k // count, rows * (k + 1) // count) for k in range(count)]
    return in_threads(work, parts, cells)


def product(X: NDArray[np.float64], beta: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return Xβ without waking BLAS's threads, which spin for a long while afterwards."""
    out = np.empty(len(X))
    by_parts(lambda rows: np.matmul(X[rows], beta, out=out[rows]), *X.shape)
    return out


def sum_of_squares(values: NDArray[np.float64]) -> float:
    """Return the sum of squares in the same way. It overflows without a warning."""
    flat = values.ravel(order="K")
    return sum(by_parts(lambda rows: float(np.einsum("i,i", flat[rows], flat[rows])), len(flat), 1))
