"""A theory: the choices that turn the logic into a probability model."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

from construal import limits
from construal.errors import InputError, LimitError
from construal.logic.terms import Threshold, real
from construal.worlds.learnt import DRAW_SELECTOR, LearntWords

ThresholdSetting = float | tuple[float, float]


class Norm(NamedTuple):
    """The mean and standard deviation of `d·x` on the scale of `word`, for members of the class `noun`."""

    word: str
    noun: str
    mean: float
    standard_deviation: float
    members: tuple[str, ...] = ()
    """The names stated to be in the class. For them it takes precedence over unstated classes."""


class Thresholds(dict[str, ThresholdSetting]):
    """A checked, read-only mapping from a quantifier word to its threshold, or the range of its prior."""

    def __init__(self, settings: Mapping[str, ThresholdSetting]) -> None:
        super().__init__({word: _validate_threshold(word, setting) for word, setting in settings.items()})

    def _raise_immutable_error(self, *_: Any, **__: Any) -> Any:
        raise InputError("A theory cannot be changed. Use theory.derive(thresholds={...}).")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _raise_immutable_error

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return Thresholds, (dict(self),)


def _validate_threshold(word: str, setting: object) -> ThresholdSetting:
    description = f"The threshold of {word!r}"
    bounds = [
        real(bound, description) for bound in (setting if isinstance(setting, tuple | list) else [setting])
    ]
    if len(bounds) == 1 and 0 <= bounds[0] < 1:
        return bounds[0]
    if len(bounds) == 2 and 0 <= bounds[0] < bounds[1] <= 1:
        return bounds[0], bounds[1]
    raise InputError(
        f"{description} must be a share below 1, or a range such as (0.4, 0.9), not {setting!r}."
    )


@dataclass(frozen=True)
class Theory:
    """The settings of a semantics; docs/theories.md explains each. Make your own with `derive`."""

    name: str
    axes: int
    private_axes: bool
    population: int | None
    """How many anonymous individuals there are, or None to quantify over the Gaussian measure itself."""
    noise: Literal["individual", "use"]
    thresholds: Mapping[str, ThresholdSetting]
    tuples: int = 1024
    """Where a relation links quantified variables, the population shrinks to have this many tuples."""
    laws: bool = False
    """Whether general premises generate worlds, with sparse nouns and relations, or are conditioned on."""
    textbook: bool = False
    """Whether the conventions of logic exercises apply, such as no existential import."""
    nouns: frozenset[str] = frozenset()
    positive_words: frozenset[str] = frozenset()
    """The words whose measures cannot be negative."""
    norms: tuple[Norm, ...] = ()
    biases: tuple[tuple[str, float, float], ...] = ()
    """Words whose bias is uniform over a range, instead of standard normal."""
    learnt: LearntWords | None = None

    def __post_init__(self) -> None:
        _check_count("tuples", self.tuples, limits.POPULATION**2)
        _check_count("axes", self.axes, limits.AXES)
        if self.population is not None:
            _check_count("population", self.population, limits.POPULATION)
        if self.noise not in ("individual", "use"):
            raise InputError(f"noise must be 'individual' or 'use', not {self.noise!r}.")
        object.__setattr__(self, "thresholds", Thresholds(self.thresholds))

    @property
    def first_order(self) -> bool:
        """Whether every world is a finite first-order model."""
        return self.population is not None

    @property
    def complete(self) -> bool:
        """Whether every finite first-order model is also a world, so that logic decides possibility."""
        return self.first_order and self.private_axes

    @property
    def uses_laws(self) -> bool:
        return self.laws and self.complete

    @cached_property
    def lenient_quantifiers(self) -> frozenset[str]:
        """The words that usually need their threshold, but that any positive share can make true."""
        words = ("generic", "many") if self.uses_laws else ()
        return frozenset(word for word in words if self.thresholds.get(word) == FINITE.thresholds[word])

    def find_hidden_thresholds(self, words: Iterable[object]) -> list[Threshold]:
        """The thresholds on which `words` depend, but which no sentence mentions."""
        return [DRAW_SELECTOR] if self.learnt and not set(self.learnt.words).isdisjoint(words) else []

    def derive(self, *, thresholds: Mapping[str, ThresholdSetting] | None = None, **changes: Any) -> Theory:
        """A copy with some settings changed. `thresholds` adds to the present ones."""
        if unknown_settings := sorted(changes.keys() - (settings := [field.name for field in fields(self)])):
            raise InputError(
                f"A theory has no setting {unknown_settings[0]!r}. It has: {', '.join(settings)}."
            )
        if not isinstance(thresholds, Mapping | None):
            raise InputError(f"thresholds must map words to thresholds, not be {thresholds!r}.")
        return replace(self, thresholds={**self.thresholds, **(thresholds or {})}, **changes)


def _check_count(setting: str, value: object, limit: int) -> None:
    if not isinstance(value, int) or value < 1:
        raise InputError(f"{setting} must be a whole number above 0, not {value!r}.")
    if value > limit:
        raise LimitError(f"{setting} is {value}; the limit is {limit}.")


_SHARED_THRESHOLDS: dict[str, ThresholdSetting] = {
    "usually": (0.6, 0.9),
    "often": (0.3, 0.7),
    "rarely": (0.7, 0.95),
    "almost_all": (0.85, 0.98),
    "almost_no": (0.85, 0.98),
}

FINITE = Theory(
    name="finite",
    axes=2,
    private_axes=True,
    population=256,
    noise="individual",
    thresholds={
        "most": 0.5,
        "many": (0.4, 0.9),
        "few": (0.6, 0.95),
        "generic": (0.6, 1.0),
        **_SHARED_THRESHOLDS,
    },
    laws=True,
)

CLASSICAL = replace(
    FINITE,
    name="classical",
    thresholds={word: setting for word, setting in FINITE.thresholds.items() if word != "generic"},
    textbook=True,
)

BERNARDY2018 = Theory(
    name="bernardy2018",
    axes=2,
    private_axes=False,
    population=None,
    noise="use",
    thresholds={
        "every": 0.99,
        "no": 0.99,
        "some": 0.1,
        "most": 0.7,
        "many": 0.6,
        "few": 0.8,
        "generic": 0.7,
        **_SHARED_THRESHOLDS,
    },
)

THEORIES = {theory.name: theory for theory in (FINITE, CLASSICAL, BERNARDY2018)}


def as_theory(theory: Theory | str) -> Theory:
    if isinstance(theory, Theory):
        return theory
    if isinstance(theory, str) and theory.lower() in THEORIES:
        return THEORIES[theory.lower()]
    raise InputError(f"There is no theory {theory!r}. The theories are: {', '.join(THEORIES)}.")
