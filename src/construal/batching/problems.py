"""A file of problems, one JSON object to a line."""

import hashlib
import json
import math
import os
from collections.abc import Generator
from functools import partial
from typing import Any, NamedTuple

from construal import limits
from construal.errors import InputError, LimitError

_FORM = 'Each line must be one whole object, such as {"id": 1, "premises": [], "ask": "Al sings."}'


class Line(NamedTuple):
    number: int
    text: str

    def fields(self) -> dict[str, Any]:
        """The problem, with its keys in lower case. It is sure to have an id."""
        where = f"Line {self.number:,}"
        if len(self.text) > limits.PROBLEM_CHARACTERS:
            raise LimitError(f"{where} is too long; the limit is {limits.PROBLEM_CHARACTERS:,} characters.")
        try:
            problem = json.loads(self.text.encode().decode("utf-8-sig"))
        except UnicodeError:
            raise InputError(f"{where} is not UTF-8 text.") from None
        except json.JSONDecodeError as error:
            raise InputError(f"{where} is not JSON ({error.msg}: column {error.colno}). {_FORM}") from None
        except RecursionError, ValueError:
            raise InputError(f"{where} is nested too deeply, or holds too long a number.") from None
        if not isinstance(problem, dict):
            raise InputError(f"{where} is not an object. {_FORM}")
        # A key that is spelled exactly wins over one that only folds to it.
        fields = {key.strip().lower(): value for key, value in problem.items()} | problem
        name = fields.get("id")
        if not isinstance(name, str | int) and not (isinstance(name, float) and math.isfinite(name)):
            raise InputError(f'{where} needs an "id", which is a string or a number.')
        return fields

    @property
    def id(self) -> Any:
        """None if it cannot be read."""
        try:
            return self.fields()["id"]
        except InputError:
            return None


def lines(path: str | os.PathLike[str]) -> Generator[Line]:
    """Those that are not blank. A bad byte spoils only its own line, and a huge line is never held whole."""
    try:
        with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
            read = partial(file.readline, limits.PROBLEM_CHARACTERS + 1)
            for number, text in enumerate(iter(read, ""), 1):
                rest = text
                while rest and not rest.endswith("\n"):
                    rest = read()
                if text.strip().strip("\x1a") or len(text) > limits.PROBLEM_CHARACTERS:
                    yield Line(number, text.removesuffix("\n"))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def survey(path: str | os.PathLike[str]) -> tuple[int, str]:
    """How many problems there are, and a hash of their lines."""
    if os.path.exists(path) and not os.path.isfile(path):
        raise InputError(f"{path} must be a file, and not a folder or a pipe, so that the batch can resume.")
    count, digest, plausible = 0, hashlib.sha256(), False
    for line in lines(path):
        count += 1
        digest.update(line.text.strip().encode(errors="surrogateescape") + b"\n")
        plausible = plausible or line.id is not None
    if count and not plausible:
        try:
            next(lines(path)).fields()
        except InputError as error:
            raise InputError(f"No line of {path} is a problem. {error}") from None
    return count, digest.hexdigest()
