"""What `infer`, `distribution` and `interpret` give."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

import construal
from construal import Answer, Distribution, InputError
from construal.plots.canvas import Panel
from construal.plots.charts import Series, bars, curves


def chances(
    results: Sequence[tuple[str, Answer | construal.Interpretation]],
    against: Mapping[str, Sequence[float]] | None = None,
) -> list[Panel]:
    """Bars, or curves where each answer has a number to stand `against`."""
    name, places = ("", _names(results)) if against is None else _axis(against, len(results))
    points: dict[str, list[tuple[Any, float, float]]] = {}
    for place, (_, one) in zip(places, results, strict=True):
        if not isinstance(one, Answer):
            points.setdefault("literal", []).append((place, one.literal, one.literal_standard_error))
        listener = "literal" if isinstance(one, Answer) else "pragmatic"
        points.setdefault(listener, []).append((place, one.probability, one.standard_error))
    series = [Series(label * (len(points) > 1), *zip(*own, strict=True)) for label, own in points.items()]
    title = _heard([one for _, one in results])
    return [bars(series, title, full=True) if against is None else curves(series, title, name, "probability")]


def _names(results: Sequence[tuple[str, Any]]) -> list[str]:
    """Answers to one sentence are numbered, to keep their bars apart."""
    names = [label or one.sentence for label, one in results]
    return names if len(set(names)) == len(names) else [f"{n}. {name}" for n, name in enumerate(names, 1)]


def _axis(against: Any, count: int) -> tuple[str, Any]:
    try:
        ((name, values),) = against.items()
        return name, np.array(values, float).reshape(count)
    except AttributeError, OverflowError, TypeError, ValueError:
        raise InputError(f"against must map one name to {count} numbers, one for each answer.") from None


def _heard(results: Sequence[Any]) -> str:
    utterance, *others = {getattr(one, "utterance", "") for one in results}
    return "" if others or not utterance else f"On hearing “{utterance}”"


def distributions(results: Sequence[tuple[str, Distribution]]) -> list[Panel]:
    numbers = [str(one.number) for _, one in results]
    same = len(set(numbers)) == 1
    named = [
        (label or number * (not same), one) for (label, one), number in zip(results, numbers, strict=True)
    ]
    return _densities(named, "", numbers[0] if same else "value")


def _densities(
    named: Sequence[tuple[str, Distribution]], title: str, x: str, span: tuple[float, float] | None = None
) -> list[Panel]:
    """Probabilities and densities cannot share a scale."""
    shapes, panels = [(label, one.density()) for label, one in named], []
    for discrete, y in (False, "density"), (True, "probability"):
        if series := [Series(label, s.points, s.heights) for label, s in shapes if s.discrete == discrete]:
            panels.append(curves(series, title, x, y, span=span))
    return panels


def degrees(results: Sequence[tuple[str, construal.DegreeInterpretation]]) -> list[Panel]:
    panels = []
    for label, one in results:
        beliefs = [("prior", one.prior), ("literal", one.literal), ("pragmatic", one.distribution)]
        standards = [("literal", one.literal_threshold), ("pragmatic", one.threshold)]
        thresholds = [(name, own) for name, own in standards if own]
        # A prior can be so wide that the posteriors would be lost in it.
        core = np.array([own.interval(0.9) for _, own in [*beliefs[2:], *thresholds]])
        width = np.ptp(core) if np.ptp(core) > 1e-3 else np.inf if one.unit else 6
        means = one.literal.mean, one.distribution.mean
        reach = min(core.min() - width, *means), max(core.max() + width, *means)
        ends = np.clip([own.interval(0.998) for _, own in [*beliefs, *thresholds]], *reach)
        span, unit = (ends.min(), ends.max()), one.unit and f" ({one.unit})"
        panels += _densities(beliefs, label or _heard([one]), one.sentence + unit, span)
        panels += _densities(thresholds, "The threshold", "threshold" + unit, span)
    return panels
