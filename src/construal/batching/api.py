"""`batch`."""

import hashlib
from collections.abc import Callable
from contextlib import closing
from numbers import Integral
from typing import NamedTuple

import numpy as np

from construal import limits
from construal.arguments import checked_seed
from construal.batching import ledger, pools
from construal.batching.problems import lines, survey
from construal.batching.scheduling import in_order
from construal.batching.solving import Job
from construal.english import load_lexicon
from construal.errors import InputError
from construal.extras import require
from construal.files import checked_path, read_text
from construal.inference.preparation import Path, validate_tolerance
from construal.sampling.estimate import Progress, validate_progress_callback
from construal.worlds.theory import THEORIES, Theory, as_theory


class Tally(NamedTuple):
    """What the file of results holds."""

    answered: int
    failed: int
    resumed: int
    """How many of them an earlier run had written."""
    notes: tuple[str, ...] = ()

    def __str__(self) -> str:
        earlier = f", of which {self.resumed:,} were there already" * bool(self.resumed)
        return f"{self.answered:,} answered and {self.failed:,} failed{earlier}."


def batch(
    problems: Path,
    out: Path,
    theory: Theory | str = "finite",
    tolerance: float = 0.005,
    seed: int = 0,
    *,
    lexicon: Path | None = None,
    pragmatic: bool = False,
    verdict_only: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[Progress], None] | None = None,
) -> Tally:
    """Answer a JSON Lines file of problems, writing a line for each. The same call resumes a stopped batch.

    Args:
        problems: Each line has an "id", "premises" and "ask".
        out: Each line has the "id", and "answers" or a "failure".
        pragmatic: Whether to `interpret` each problem's last premise, given the others.
        verdict_only: Whether to `prove` each question, with no sampling and no probability.
        workers: How many processes to use on this machine. The default is one for each core.
        scheduler: The address of a Dask scheduler, whose workers are used instead.

    The other arguments are as for `infer`.

    Raises:
        InputError: A setting or file cannot be used, or `out` holds anything but this batch's results.
    """
    problems, out = checked_path(problems), checked_path(out)
    if workers is not None and (not isinstance(workers, Integral) or not 1 <= workers <= limits.WORKERS):
        raise InputError(f"workers must be a whole number from 1 to {limits.WORKERS:,}, not {workers!r}.")
    if scheduler is not None and (not isinstance(scheduler, str) or not scheduler.strip()):
        raise InputError(
            f"scheduler must be an address, such as tcp://127.0.0.1:8786, not {scheduler!r:.60}."
        )
    if workers and scheduler:
        raise InputError("A scheduler has its own workers, so give only one of workers and scheduler.")
    if scheduler:
        require("cluster", "A scheduler")
    for name, flag in [("pragmatic", pragmatic), ("verdict_only", verdict_only)]:
        if not isinstance(flag, Integral | np.bool_ | None):
            raise InputError(f"{name} must be True or False, not {flag!r:.60}.")
    if pragmatic and verdict_only:
        raise InputError("Interpretation needs sampling, so give only one of pragmatic and verdict_only.")
    words = None if lexicon is None else load_lexicon(lexicon)
    job = Job(
        as_theory(theory),
        validate_tolerance(tolerance),
        checked_seed(seed),
        words,
        bool(pragmatic),
        bool(verdict_only),
    )
    total, digest = survey(problems)
    settings = {
        "problems": digest,
        "theory": job.theory.name if job.theory in THEORIES.values() else repr(theory),
        "tolerance": job.tolerance,
        "seed": job.seed,
        "lexicon": None if lexicon is None else hashlib.sha256(read_text(lexicon).encode()).hexdigest(),
        "pragmatic": job.pragmatic,
    }
    if job.verdict_only:
        settings |= {"verdict_only": True, "tolerance": None, "seed": None}  # neither affects a verdict
    report, remaining = validate_progress_callback(progress), lines(problems)
    crew = pools.local(job, workers) if scheduler is None else pools.cluster(job, scheduler)
    with closing(remaining), crew as pool, ledger.opened(out, settings) as results:
        results.begin(remaining)
        resumed = results.count
        for records in in_order(pool, remaining, total - resumed):
            results.add(records or [])
            done = f"{results.count:,} of {total:,} problems, {results.failed:,} failed"
            report(Progress("Waiting for workers" if records is None else done, results.count / total))
        results.sync()
    return Tally(results.count - results.failed, results.failed, resumed, tuple(results.notes))
