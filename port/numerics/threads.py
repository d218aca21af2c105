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

# BLAS's own threads would fight ours, so they are stood down meanwhile. That setting is the whole process's.
_blas = cache(ThreadpoolController)
_TURN = threading.Lock()


def in_threads(work: Callable[[Item], Result], items: Sequence[Item], cells: int) -> list[Result]:
    """`work` on each item: side by side if they cover enough `cells`, and the cores are not already ours."""
    if cells < 2 * PART_CELLS or len(items) < 2 or not _TURN.acquire(blocking=False):
        return list(map(work, items))
    try:
        with (
            _blas().limit(limits=1, user_api="blas"),
            ThreadPoolExecutor(os.cpu_count() or 1) as pool,
        ):
            return list(pool.map(work, items))
    finally:
        _TURN.release()


def by_parts(work: Callable[[slice], Result], rows: int, columns: int) -> list[Result]:
    """`work` on each part of the rows. The parts depend on the size alone, so sums do not vary with the cores."""
    count = min(MOST_PARTS, rows * columns // PART_CELLS, rows // (64 * max(columns, 1))) // 2 * 2
    if count < 2:
        return [work(slice(0, rows))]
    return in_threads(
        work,
        [slice(rows * k // count, rows * (k + 1) // count) for k in range(count)],
        rows * columns,
    )


def product(X: NDArray[np.float64], beta: NDArray[np.float64]) -> NDArray[np.float64]:
    """Xβ, without waking BLAS's threads, which spin for a long while afterwards."""
    out = np.empty(len(X))
    by_parts(lambda rows: np.matmul(X[rows], beta, out=out[rows]), *X.shape)
    return out


def sum_of_squares(values: NDArray[np.float64]) -> float:
    """Likewise. It overflows quietly."""
    flat = values.ravel(order="K")
    return sum(by_parts(lambda rows: float(np.einsum("i,i", flat[rows], flat[rows])), len(flat), 1))
