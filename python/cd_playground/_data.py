"""Arrays, frames and paths, as the bytes of a data file."""

import io
import os
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

Data = Any
"""An array, a data frame, a sparse matrix, a file's path or its bytes."""


def read(name: str, path: str | os.PathLike[str]) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise ValueError(f"{name}: cannot read {path}: {error.strerror}") from None


def has_header(data: Data) -> bool:
    return isinstance(data, pd.DataFrame) and all(isinstance(column, str) for column in data.columns)


def file_of(name: str, data: Data) -> bytes:
    """`name` is the argument's. A frame keeps the names of its columns, and any text in them."""
    if isinstance(data, bytes):
        return data
    if isinstance(data, str | os.PathLike):
        return read(name, data)
    if has_header(data):
        flags = {column: "Int8" for column in data.select_dtypes(["bool", "boolean"])}
        return str(data.astype(flags).to_csv(index=False, na_rep="NA")).encode()
    try:
        array = np.asarray(data.toarray() if hasattr(type(data), "toarray") else data)
        if array.dtype.kind not in "buif":
            array = array.astype(np.float64, casting="same_kind" if array.dtype.kind == "c" else "unsafe")
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a table of real numbers, or a file: {error}") from None
    if array.ndim == 0 or array.size == 0:
        raise ValueError(f"{name} has the shape {array.shape}; it must have at least one row and one column")
    file = io.BytesIO()
    np.save(file, np.ascontiguousarray(array[:, None] if array.ndim == 1 else array))
    return file.getvalue()
