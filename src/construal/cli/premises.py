"""Files of premises."""

from pathlib import Path

from construal.cli.console import print_remarks
from construal.english.premise_text import find_headings, parse_premise_text
from construal.errors import InputError
from construal.files import read_text


def read_premises(path: Path) -> list[str]:
    """Return the file's sentences, and report skipped headings on standard error."""
    text = read_text(path)
    print_remarks(f"Skipped the heading “{heading}” in {path}." for heading in find_headings(text))
    if not (sentences := parse_premise_text(text)):
        raise InputError(f"{path} holds no premises.")
    return sentences
