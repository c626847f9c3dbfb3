"""What a worker does: from a problem's line to its result's."""

import json
import warnings
from collections.abc import Sequence
from importlib.metadata import version
from threading import Lock
from typing import Any, NamedTuple

import construal
from construal import ConstrualError, ConstrualWarning, InputError, Theory, reports
from construal.batching.problems import Line
from construal.english import Lexicon
from construal.inference.preparation import validate_premises
from construal.processes import keep_freed_memory

VERSION = version("construal")
_OVERRIDES = "theory", "tolerance", "seed"
_ONE_AT_A_TIME = Lock()
"""Warning filters belong to the process, and a Dask worker may have several threads."""


class Job(NamedTuple):
    """The settings that all problems share. A lexicon travels whole, as a worker may not see its file."""

    theory: Theory
    tolerance: float
    seed: int
    lexicon: Lexicon | None
    pragmatic: bool
    verdict_only: bool = False
    version: str = VERSION


class Record(NamedTuple):
    text: str
    failed: bool


def solve(job: Job, lines: Sequence[Line]) -> list[Record]:
    if job.version != VERSION:
        raise InputError(f"A worker has construal {VERSION}, and this is {job.version}. Install one on all.")
    keep_freed_memory()
    # Warnings are in the answers, as notes.
    with _ONE_AT_A_TIME, warnings.catch_warnings(action="ignore", category=ConstrualWarning):
        return [_record(job, line) for line in lines]


def failure(line: Line, kind: str, message: str) -> Record:
    return Record(json.dumps({"id": line.id, "failure": message, "kind": kind}), True)


def _record(job: Job, line: Line) -> Record:
    try:
        fields = line.fields()
        return Record(json.dumps({"id": fields["id"], "answers": _answers(job, fields)}), False)
    except ConstrualError as error:
        return failure(line, type(error).__name__, str(error))
    except Exception as error:  # one problem must not end a run of hours
        return failure(line, "InternalError", f"construal itself failed on this problem: {error!r}")


def _answers(job: Job, fields: dict[str, Any]) -> Any:
    premises, ask = (_sentences(fields, key) for key in ("premises", "ask"))
    if not ask:
        raise InputError('"ask" holds no question.')
    if fields.get("lexicon") is not None:
        raise InputError("A problem cannot have its own lexicon. Give one to the whole batch.")
    options = {name: getattr(job, name) if fields.get(name) is None else fields[name] for name in _OVERRIDES}
    options["lexicon"] = job.lexicon
    if job.verdict_only:
        proofs = construal.prove(premises, ask, options["theory"], lexicon=options["lexicon"])
        return reports.serialize_proofs(proofs, include_counter_examples=False)["answers"]
    if not job.pragmatic:
        return reports.inferred(construal.infer(premises, ask, **options))["answers"]
    if not (said := validate_premises(premises)):
        raise InputError("The last premise is the utterance, so there must be one.")
    return reports.interpreted(construal.interpret(said[-1], ask, said[:-1], **options))["answers"]


def _sentences(fields: dict[str, Any], key: str) -> list[str]:
    if key not in fields:
        raise InputError(f'The problem has no "{key}". It has {json.dumps(list(fields)[:12])[1:-1]}.')
    sentences = [fields[key]] if isinstance(fields[key], str) else fields[key]
    if not isinstance(sentences, list) or not all(isinstance(one, str) for one in sentences):
        raise InputError(f'"{key}" must be a sentence or a list of sentences.')
    return [sentence for sentence in sentences if sentence.strip()]
