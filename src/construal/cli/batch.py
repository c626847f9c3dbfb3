"""`construal batch`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import construal
from construal.cli import options
from construal.cli.console import print_remarks, reporting


def batch(
    problems: Annotated[
        Path, typer.Argument(metavar="PROBLEMS.jsonl", help='Each line has an "id", "premises" and "ask".')
    ],
    out: Annotated[
        Path,
        typer.Option(metavar="RESULTS.jsonl", help='Each line has the "id", and "answers" or "failure".'),
    ],
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Use this Dask scheduler's workers.")
    ] = None,
    workers: Annotated[
        int | None, typer.Option(metavar="N", help="Local processes. The default is one for each core.")
    ] = None,
    pragmatic: Annotated[
        bool, typer.Option("--pragmatic", help="Interpret each last premise as something that was said.")
    ] = False,
    verdict_only: Annotated[
        bool, typer.Option("--verdict-only", help="Prove each question, with no sampling or probability.")
    ] = False,
    theory: options.Theory = "finite",
    lexicon: options.Lexicon = None,
    tolerance: options.Tolerance = 0.005,
    seed: options.Seed = 0,
) -> None:
    """Answer a file of problems, on all cores or a cluster.

    If it is stopped, the same command goes on from where it was.

    \b
    Example:
      construal batch problems.jsonl --out results.jsonl
    """
    try:
        with reporting(steady=True) as progress:
            tally = construal.batch(
                problems,
                out,
                theory,
                tolerance,
                seed,
                lexicon=lexicon,
                pragmatic=pragmatic,
                verdict_only=verdict_only,
                workers=workers,
                scheduler=scheduler,
                progress=progress,
            )
    except KeyboardInterrupt:
        print("Stopped. The same command resumes.", file=sys.stderr)
        raise typer.Exit(130) from None
    print_remarks(tally.notes)
    print(f"{out}: {tally}", file=sys.stderr)
