"""What every command does on standard error: progress, warnings, and errors with their exit status."""

import sys
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import Any

import typer
lazy import rich.progress
lazy from rich.console import Console
lazy from rich.progress import BarColumn, TextColumn, TimeElapsedColumn, TimeRemainingColumn

from construal import ConstrualError, ConstrualWarning, NoWorldError
from construal.cli.streams import escape_output, get_raw_stream
from construal.display.terminal import escape_control_characters
lazy from construal import Progress
lazy from construal.inference.results import format_warnings

_QUIET_SECONDS = 1.0
_SECONDS_BETWEEN_LINES = 5.0


@contextmanager
def reporting(steady: bool = False) -> Iterator[Callable[[Progress], None]]:
    """Run a command's work. Yields the function to which it reports progress.

    `steady` work has one stage and an even pace, so the time that remains can be told.
    """
    try:
        with ExitStack() as stack:
            # Commands print these themselves, as notes on their results.
            stack.enter_context(warnings.catch_warnings(action="ignore", category=ConstrualWarning))
            yield _Display(stack, steady).show
    except ConstrualError as error:
        print(f"Error: {error}", file=sys.stderr)
        raise typer.Exit(3 if isinstance(error, NoWorldError) else 2) from None


def print_notes(answers: Iterable[Any]) -> None:
    for answer in answers:
        for note in format_warnings(answer.sentence, answer.notes):
            print(note, file=sys.stderr)


def print_remarks(notes: Iterable[str]) -> None:
    for note in notes:
        print(f"Note: {note}", file=sys.stderr)


class _Display:
    """Nothing for a quick run; then a bar on a terminal, or an occasional line in a log."""

    def __init__(self, stack: ExitStack, steady: bool) -> None:
        self._stack, self._steady = stack, steady
        self._due = time.monotonic() + _QUIET_SECONDS

    @cached_property
    def _bar(self) -> rich.progress.Progress:
        bar = rich.progress.Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TimeElapsedColumn(),
            *[TimeRemainingColumn()] * self._steady,
            console=Console(file=get_raw_stream(sys.stderr)),
            transient=True,
        )
        bar.add_task("", total=1)
        self._stack.enter_context(bar)
        self._stack.enter_context(escape_output())  # Rich has replaced the standard streams with its own
        return bar

    def show(self, progress: Progress) -> None:
        if time.monotonic() < self._due:
            return
        if sys.stderr.isatty():
            self._bar.update(
                self._bar.task_ids[0],
                description=escape_control_characters(progress.stage),
                completed=progress.fraction or 0,
            )
        else:
            print(
                progress.stage + ("..." if progress.fraction is None else f": {progress.fraction:.0%}"),
                file=sys.stderr,
            )
            self._due = time.monotonic() + _SECONDS_BETWEEN_LINES
