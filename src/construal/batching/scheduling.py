"""Keeping every worker busy, while results come out in order and memory stays flat."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice

from construal.batching.pools import Pool
from construal.batching.problems import Line
from construal.batching.solving import Record, failure
from construal.errors import InputError

_CHUNK = 16
_QUEUED = 3
"""Chunks that each worker has in hand, so that it never waits for the next."""
_AHEAD = 256
"""Chunks that each worker may finish behind a slow one."""
_ATTEMPTS = 3
_BEAT = 1.0


def in_order(pool: Pool, lines: Iterator[Line], count: int) -> Iterator[list[Record] | None]:
    """The results of so many lines, in runs that may be empty. None says that there are no workers."""
    window: deque[tuple[list[Line], Future[list[Record]]]] = deque()
    running: set[Future[list[Record]]] = set()
    workers, counted = pool.size(), time.monotonic()
    while count or window:
        if time.monotonic() > counted + _BEAT:  # a cluster can grow or shrink
            workers, counted = pool.size(), time.monotonic()
        share = max(workers, 1)
        while count and len(running) < _QUEUED * share and len(window) < _AHEAD * share:
            # Chunks shrink towards the end, so that all workers finish together.
            if not (chunk := list(islice(lines, min(_CHUNK, count // (4 * _QUEUED * share) + 1)))):
                raise InputError("The file of problems was cut short while the batch ran.")
            count -= len(chunk)
            window.append((chunk, future := pool.submit(chunk)))
            running.add(future)
        running = wait(running, _BEAT, FIRST_COMPLETED).not_done
        yield [] if workers else None
        while window and window[0][1] not in running:
            yield _outcome(pool, *window.popleft())


def _outcome(pool: Pool, chunk: Sequence[Line], future: Future[list[Record]]) -> list[Record]:
    try:
        return future.result()
    except pool.death:
        return [_alone(pool, line) for line in chunk]


def _alone(pool: Pool, line: Line) -> Record:
    for _ in range(_ATTEMPTS):
        try:
            return pool.submit([line]).result()[0]
        except pool.death:
            continue
    # The problem is to blame only if the workers can solve something else.
    try:
        pool.submit([]).result()
    except pool.death as error:
        raise InputError(f"The workers keep dying, even with no problem to solve: {error}") from None
    return failure(
        line, "WorkerDied", f"A worker died on this problem {_ATTEMPTS} times. It may need more memory."
    )
