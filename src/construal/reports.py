"""Results as plain data, which the command line, batches and the playground all write as JSON."""

import json
import math
from collections.abc import Sequence
from typing import Any

import construal
from construal import UndefinedError
lazy from construal import Answer, Distribution, Proof
lazy from construal.interpretation.results import Result
lazy from construal.rsa import Labelled, Probabilities

_REASONS = 5


def inferred(answers: Sequence[Answer], explained: Sequence[str] | None = None) -> dict[str, Any]:
    """Given the premises' sentences, it has the logical forms and counter-examples too."""
    fields = "sentence", "probability", "standard_error", "verdict", "method", "population", "notes"
    report = {"answers": [{name: getattr(answer, name) for name in fields} for answer in answers]}
    for record, answer in zip(report["answers"], answers, strict=True):
        record["readings"] = [
            {
                "sentence": reading.sentence,
                "logical_form": str(reading.logical_form),
                "probability": None if math.isnan(reading.probability) else reading.probability,
            }
            for reading in answer.readings
        ]
        if explained is not None:
            record.update(logical_form=str(answer.logical_form), counter_example=answer.counter_example)
    if explained is not None:
        forms = zip(explained, answers[0].premises, strict=True)
        report["premises"] = [{"sentence": text, "logical_form": str(form)} for text, form in forms]
    return report


def serialize_proofs(proofs: Sequence[Proof], include_counter_examples: bool) -> dict[str, Any]:
    fields = ["sentence", "verdict", "premises_used", "notes"] + [
        "counter_example"
    ] * include_counter_examples
    return {"answers": [{name: getattr(proof, name) for name in fields} for proof in proofs]}


def interpreted(answers: Sequence[Result]) -> dict[str, Any]:
    first = answers[0]
    report = {
        "answers": list(map(_interpretation, answers)),
        "alternatives": first.alternatives,
        "readings": [vars(one) | {"logical_form": str(one.logical_form)} for one in first.readings],
    }
    if first.explanation:
        report["options"] = [
            one._asdict() | ({"informativity": None} if math.isinf(one.informativity) else {})
            for one in first.explanation.options
        ]
        report["situations"] = [one._asdict() for one in first.explanation.situations]
    return report


def _interpretation(answer: Result) -> dict[str, Any]:
    if isinstance(answer, construal.Interpretation):
        fields = "sentence probability standard_error verdict literal literal_standard_error population notes"
        return {name: getattr(answer, name) for name in fields.split()}
    return {
        "sentence": answer.sentence,
        "unit": answer.unit,
        **summary(answer.distribution),
        "literal": summary(answer.literal),
        "threshold": answer.threshold and summary(answer.threshold),
        "literal_threshold": answer.literal_threshold and summary(answer.literal_threshold),
        "notes": answer.notes,
    }


def summary(distribution: Distribution) -> dict[str, Any]:
    figures = {name: getattr(distribution, name) for name in ("mean", "standard_error", "standard_deviation")}
    return figures | {"interval": distribution.interval()}


def table(result: Labelled) -> Any:
    return json.loads(result.to_json())


def undefined_rows(result: Probabilities) -> list[str]:
    """Why the first few are undefined, and how many more are."""
    defined, reasons = set(result), []
    undefined = [label for label in result.labels[result.dims[0]] if label not in defined]
    for label in undefined[:_REASONS]:
        try:
            result[label]
        except UndefinedError as error:
            reasons.append(str(error))
    if rest := undefined[_REASONS:]:
        reasons.append(f"{result.name} is undefined in {len(rest):,} more rows.")
    return reasons
