"""Waits for the core, which works on threads of its own."""

import json
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from tqdm.auto import tqdm

from ._core import Work

Doubles = NDArray[np.float64]

POLL_MILLISECONDS = 50
QUIET_SECONDS = 2.0
BAR = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"


class Output(NamedTuple):
    about: Any
    buffers: list[bytes]


def doubles(buffer: bytes, *shape: int) -> Doubles:
    return np.frombuffer(buffer, np.float64).reshape(shape).copy()


def output(work: Work) -> Output:
    about, buffers = work.take_output()
    return Output(json.loads(about), buffers)


def watch(work: Work, title: str, progress: bool | None, poll: Callable[[], None] | None = None) -> None:
    """With `progress` None, a bar appears once the work has proved long. An exception stops the work."""
    start, bar = time.monotonic(), None
    try:
        while True:
            is_long = time.monotonic() - start > QUIET_SECONDS
            if bar is None and (is_long if progress is None else progress):
                bar = tqdm(desc=title, total=1000, leave=bool(progress), bar_format=BAR)
            has_ended = work.wait(POLL_MILLISECONDS)
            if bar is not None:
                bar.update(round(1000 * work.fraction()) - bar.n)
            if poll:
                poll()
            if has_ended:
                return
    except BaseException:
        work.stop()
        raise
    finally:
        if bar is not None:
            bar.close()


def watch_to_a_stop(
    work: Work, title: str, progress: bool | None, poll: Callable[[], None] | None = None
) -> bool:
    """After Ctrl-C it waits for what the work has reached, and returns True. A second does not wait."""
    try:
        watch(work, title, progress, poll)
    except KeyboardInterrupt:
        watch(work, "Stopping", None, poll)
        return True
    return False


def finish(work: Work, title: str = "Working", progress: bool | None = None) -> Output:
    watch(work, title, progress)
    return output(work)
