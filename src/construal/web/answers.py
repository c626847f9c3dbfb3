"""What a worker does: from a request's fields to its reply."""

import json
import math
import warnings
from collections.abc import Sequence
from typing import Any

import construal
from construal import (
    ConstrualError,
    ConstrualWarning,
    Distribution,
    InputError,
    NoWorldError,
    limits,
    reports,
)
from construal.english import load_lexicon, read
from construal.english.premise_text import find_headings, parse_premise_text
from construal.inference.preparation import validate_items, validate_premises
from construal.logic import Number
from construal.processes import keep_freed_memory
from construal.web.cells import parse_cells
from construal.web.marks import marks
from construal.web.questions import mask_question_labels
from construal.worlds.theory import as_theory


def reply(name: str, fields: dict[str, Any]) -> tuple[int, str]:
    """The status, and the JSON."""
    keep_freed_memory()
    if "ask" in fields:
        fields = fields | {"ask": mask_question_labels(fields["ask"])}
    try:
        with warnings.catch_warnings(action="ignore", category=ConstrualWarning):  # they are notes too
            report = _ANSWERS[name](**fields)
        return 422 if "error" in report else 200, json.dumps(report)
    except ConstrualError as error:
        status = 409 if isinstance(error, NoWorldError) else 422
        return status, json.dumps({"error": str(error), **marks(error, fields)})
    except Exception as error:
        return 500, json.dumps({"error": f"construal itself failed on this: {error!r}"})


def warm_up() -> None:
    """Load what a first question would wait for."""
    _interpret(["Ann is 2 m tall.", "Some birds fly."], ["All birds fly."], "finite", True, 4)
    _infer(["Ann sings."], ["Ann dances."], "finite", True)


def _parse_sentences(premises: Sequence[str], ask: Sequence[str]) -> tuple[list[str], list[str]]:
    if not (questions := parse_premise_text("\n".join(ask))):
        raise InputError("Type a question.")
    given = validate_premises(parse_premise_text("\n".join(premises)))
    return given, validate_items(questions, "question", (str,), limits.QUESTIONS)


def _describe_headings(*lines: str) -> list[str]:
    return [f"“{heading}” was skipped as a heading." for heading in find_headings("\n".join(lines))]


def _infer(premises: Sequence[str], ask: Sequence[str], theory: str, explain: bool) -> Any:
    given, questions = _parse_sentences(premises, ask)
    forms = read(given, questions, load_lexicon(), textbook=as_theory(theory).textbook).forms[len(given) :]
    polar = [
        question for question, form in zip(questions, forms, strict=True) if not isinstance(form, Number)
    ]
    report: Any = {"answers": []}
    if polar:
        answers = construal.infer(given, polar, theory, explain=explain)
        report = reports.inferred(answers, given if explain else None)
    for index, (question, form) in enumerate(zip(questions, forms, strict=True)):
        if isinstance(form, Number):
            posterior = construal.distribution(given, question, theory)
            unit = getattr(posterior.number, "unit", "")
            record = {"sentence": question, "unit": unit, "notes": posterior.notes}
            record |= reports.summary(posterior) | _describe_curves(posterior=posterior)
            report["answers"].insert(index, record)
    return report | {"notes": _describe_headings(*premises, *ask)}


def _interpret(premises: Sequence[str], ask: Sequence[str], theory: str, explain: bool, alpha: float) -> Any:
    said, questions = _parse_sentences(premises, ask)
    if not said:
        raise InputError("The pragmatic listener hears the last premise, so type at least one.")
    answers = construal.interpret(said[-1], questions, said[:-1], theory=theory, alpha=alpha, explain=explain)
    report: dict[str, Any] = reports.interpreted(answers) | {"utterance": said[-1]}
    polar = []
    for record, answer in zip(report["answers"], answers, strict=True):
        if isinstance(answer, construal.DegreeInterpretation):
            record |= _describe_curves(
                literal=answer.literal, pragmatic=answer.distribution, threshold=answer.threshold
            )
        else:
            polar.append(record)
    if explain and polar:  # logical forms and counter-examples are the same for both listeners
        literal = _infer(said, [record["sentence"] for record in polar], theory, explain)
        report["premises"] = literal["premises"]
        for record, own in zip(polar, literal["answers"], strict=True):
            record |= {name: own[name] for name in ("logical_form", "counter_example", "readings")}
    return report | {"notes": _describe_headings(*premises, *ask)}


def _describe_curves(**distributions: Distribution | None) -> dict[str, Any]:
    curves = []
    for name, distribution in distributions.items():
        if distribution:
            points, heights, discrete = distribution.density()
            curves.append(
                {
                    "name": name,
                    "points": points.tolist(),
                    "heights": heights.tolist(),
                    "discrete": discrete,
                    "mean": distribution.mean,
                    "interval": distribution.interval(),
                    "mean_text": distribution.format_value(distribution.mean),
                    "interval_text": list(map(distribution.format_value, distribution.interval())),
                }
            )
    return {"curves": curves}


def _answer_rsa(graded: bool, alpha: float, depth: int, **table: Any) -> Any:
    meaning, prior, cost, errors = parse_cells(**table)
    report: dict[str, Any] = {}
    if not graded:
        rounded = {
            text: value >= 0.5
            for texts, values in zip(table["meaning"], meaning, strict=True)
            for text, value in zip(texts, values, strict=True)
            if not math.isnan(value)
        }
        report["rounded_truth_values"] = list(rounded.items())
        meaning = [[float(value >= 0.5) for value in row] for row in meaning]
    if errors:
        return report | {"error": "Some cells are invalid.", "cell_errors": errors}
    game = construal.rsa.Game(
        table["worlds"], table["utterances"], meaning, prior=prior, cost=cost, alpha=alpha
    )
    agents = {
        "literal": game.listener(depth=0),
        "speaker": game.speaker(depth=depth),
        "listener": game.listener(depth=depth),
    }
    notes = [reason for agent in agents.values() for reason in reports.undefined_rows(agent)]
    return report | {name: reports.table(agent) for name, agent in agents.items()} | {"notes": notes}


_ANSWERS: dict[str, Any] = {"infer": _infer, "interpret": _interpret, "rsa": _answer_rsa}
