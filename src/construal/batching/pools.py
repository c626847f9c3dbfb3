"""Where problems are solved: in this machine's processes, or on a Dask cluster."""

import os
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from importlib.metadata import version
from multiprocessing.connection import Connection, Pipe, wait
from queue import LifoQueue
from threading import Thread
from typing import Any, NamedTuple

lazy import loky
lazy from distributed import Client, KilledWorker
lazy from distributed.client import ClosedClientError

from construal.batching.problems import Line
from construal.batching.solving import Job, Record, solve
from construal.errors import InputError
from construal.processes import WORKER_ENVIRONMENT

_CONNECTING_SECONDS = 10


class Pool(NamedTuple):
    submit: Callable[[Sequence[Line]], Future[list[Record]]]
    size: Callable[[], int]
    """How many workers there are now."""
    death: type[BaseException]
    """What a future raises if its own worker died. No other future suffers."""


@contextmanager
def local(job: Job, workers: int | None) -> Iterator[Pool]:
    """Each process has an executor to itself, since one death breaks a whole executor."""
    size, (lifeline, held) = workers or loky.cpu_count(), Pipe(duplex=False)
    idle: LifoQueue[Any] = LifoQueue()
    for _ in range(size):
        idle.put(None)

    def run(lines: Sequence[Line]) -> list[Record]:
        executor = idle.get()
        try:
            executor = executor or loky.ProcessPoolExecutor(
                1, initializer=_follow_parent, initargs=(lifeline,), env=WORKER_ENVIRONMENT
            )
            return list(executor.submit(solve, job, lines).result())
        except loky.BrokenProcessPool:
            executor = executor.shutdown()
            raise
        finally:
            idle.put(executor)

    with lifeline, held, ThreadPoolExecutor(size) as threads:
        try:
            yield Pool(lambda lines: threads.submit(run, lines), lambda: size, loky.BrokenProcessPool)
        except BaseException:
            threads.shutdown(wait=False, cancel_futures=True)
            held.close()
            raise
        finally:
            for executor in filter(None, [idle.get() for _ in range(size)]):
                executor.shutdown()


def _follow_parent(lifeline: Connection) -> None:
    """A worker ends when the batch lets go of its end of the pipe, as it does even if it is killed."""

    def watch() -> None:
        wait([lifeline])
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=watch, daemon=True).start()


@contextmanager
def cluster(job: Job, address: str) -> Iterator[Pool]:
    client = Client.__new__(Client)
    try:
        client.__init__(address, timeout=_CONNECTING_SECONDS, set_as_default=False)
    except Exception as error:
        client.close()  # left until Python exits, that would hang
        raise InputError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        executor = client.get_executor(pure=False)
        try:
            # A worker that cannot unpickle a task dies of it, and the problem would get the blame.
            for worker, found in client.run(version, "construal", on_error="return").items():
                if isinstance(found, ImportError):
                    raise InputError(f"The worker at {worker} does not have construal installed.")
            yield Pool(partial(executor.submit, solve, job), lambda: len(client.nthreads()), KilledWorker)
        except (CancelledError, ClosedClientError, ImportError, OSError, RuntimeError) as error:
            raise InputError(
                f"The cluster at {address} failed: {error!r:.300}\nIts scheduler and workers must be "
                "running, each with construal installed. Then the same command resumes."
            ) from None
