"""Standard streams that escape control characters, so that no input can send commands to a terminal."""

import io
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO, cast

from construal.display.terminal import escape_control_characters


class _EscapingStream:
    def __init__(self, stream: TextIO) -> None:
        self.raw_stream = stream

    def write(self, text: str) -> int:
        self.raw_stream.write(escape_control_characters(text))
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        self.raw_stream.writelines(map(escape_control_characters, lines))

    def __getattr__(self, name: str) -> Any:
        if name == "buffer":  # Typer would write to it directly where the encoding is ASCII
            raise AttributeError(name)
        return getattr(self.raw_stream, name)


@contextmanager
def escape_output() -> Iterator[None]:
    """Escape all text written to standard output and standard error within the context."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    stdout, stderr = (cast(TextIO, _EscapingStream(stream)) for stream in (sys.stdout, sys.stderr))
    with redirect_stdout(stdout), redirect_stderr(stderr):
        yield


def get_raw_stream(stream: Any) -> TextIO:
    """Return the stream without escaping, for the progress bar's own control sequences."""
    return cast(TextIO, stream.raw_stream if isinstance(stream, _EscapingStream) else stream)
