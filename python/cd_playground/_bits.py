"""The estimator's rows, as bits."""

from collections.abc import Iterator
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

CELLS_AT_ONCE = 20_000_000


def pieces(X: Any, units: int) -> Iterator[NDArray[Any]]:
    """Dense rows, few enough that they fit in memory with so many numbers for each."""
    step = max(1, CELLS_AT_ONCE // max(units, 20))
    for first in range(0, X.shape[0], step):
        piece = X[first : first + step]
        yield piece if isinstance(piece, np.ndarray) else piece.toarray()


def bits(rows: NDArray[Any], binarize: float | None) -> NDArray[np.bool_]:
    if binarize is None:
        if (grey := rows[(rows != 0) & (rows != 1) & ~np.isnan(rows)]).size:
            raise ValueError(f"X holds {grey[0]}, but with binarize=None it must hold only 0 and 1")
        return np.asarray(rows == 1)
    if not isinstance(binarize, Real) or not np.isfinite(binarize):
        raise ValueError(f"binarize is {binarize!r}; it must be a number, or None")
    return rows >= binarize


def cells(rows: NDArray[Any], binarize: float | None) -> bytes:
    """As the core takes them, with NaN kept."""
    values = bits(rows, binarize).astype(np.float32)
    values[np.isnan(rows)] = np.nan
    return values.tobytes()
