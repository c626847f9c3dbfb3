"""`fit`."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from numbers import Integral
from typing import Any, Literal, overload

import numpy as np

from construal import limits
from construal.arguments import checked_seed, dictionary
from construal.errors import ConstrualWarning, InputError, LimitError
from construal.extras import require
from construal.fitting.density import PARTICIPANT
from construal.fitting.estimation import Sampling, estimate
from construal.fitting.family import Family, Models
from construal.fitting.freeing import Freeing, default_free
from construal.fitting.options import Names, Options, names_in
from construal.fitting.posterior import Posterior
from construal.fitting.reading import read_trials
from construal.fitting.results import Fit
from construal.logic.terms import real
from construal.records import Source
from construal.rsa import Agent
from construal.sampling.estimate import Progress, validate_progress_callback

Tables = Source | Mapping[str, Source]
Free = Names | Mapping[str, Any] | None


@overload
def fit(
    model: Models, trials: Tables, free: Free = ..., *, method: Literal["nuts"], **options: Any
) -> Posterior: ...
@overload
def fit(model: Models, trials: Tables, free: Free = ..., **options: Any) -> Fit: ...
def fit(  # type: ignore[misc]
    model: Models,
    trials: Tables,
    free: Free = None,
    *,
    method: Literal["mle", "nuts"] | None = None,
    fixed: Mapping[str, Any] | None = None,
    start: Mapping[str, float] | None = None,
    by: Mapping[str, str] | None = None,
    participants: Names | Mapping[str, str] = (),
    lapse: bool | float | None = None,
    agent: str | Agent | Mapping[Any, str | Agent] | None = None,
    depth: int = 1,
    columns: Mapping[str, Any] | None = None,
    ratings: Mapping[Any, str | Sequence[str]] | None = None,
    choices: Mapping[Any, str | Sequence[str]] | None = None,
    labels: Mapping[str, Mapping[Any, Any]] | None = None,
    response: Names = (),
    where: Mapping[str, Any] | None = None,
    scale: tuple[float, float] = (0, 1),
    offered: Callable[..., Any] | None = None,
    drop_missing: bool = False,
    draws: int = 1000,
    warmup: int = 300,
    chains: int = 4,
    target_accept: float = 0.85,
    seed: int = 0,
    progress: Callable[[Progress], None] | None = None,
) -> Fit:
    """Fit an RSA model to what people did. docs/fit.md teaches it, and docs/trials.md describes the table.

    Args:
        model: A model, or a truth table's path; a dictionary with a model for each `condition`; or a function
            that makes one from the free numbers and from the columns that its other arguments name.
        trials: A file's path or a DataFrame, or a dictionary with one for each role.
        free: The numbers to fit, by default alpha. A dictionary gives each a range or a NumPyro prior.
        method: "mle" gives a `Fit`. "nuts" gives a `Posterior`, and is the default with `participants`.
        fixed: Values for parameters that are not free, and for variables that have no column.
        start: First guesses, in place of the model's own values.
        by: For a free number, the column for each of whose labels it has a value.
        participants: The free numbers that vary from person to person, or a dictionary from each of them to
            the column that identifies the people, items or other groups.
        lapse: True to fit a lapse rate, False for none, or its value. By default it is added if needed.
        agent: Whose trials they all are, or a dictionary from the labels of the `role` column to agents.
        depth: The level of a game's "speaker" and "listener".
        columns: The column for a variable, or for role, count, rating, participant or condition.
        ratings: In a wide table, the column that holds the ratings of each option.
        choices: In a wide table, the column or columns that hold the choices in each situation.
        labels: For a variable, a dictionary from the table's labels to the model's.
        response: What people reported, where a listener infers several variables that have columns.
        where: For a column, the label or list of labels whose rows to use.
        scale: The ends of the ratings' slider.
        offered: A function of the variables that is true of the options people could pick.
        drop_missing: Whether to leave out rows with a missing cell, instead of refusing them.
        draws: For each chain of NUTS, after `warmup` steps.
        target_accept: NUTS takes smaller steps as this nears 1.
        seed: The same seed gives the same fit.
        progress: Called now and then with a `Progress`.
    """
    fixed, start, by = dictionary(fixed, "fixed"), dictionary(start, "start"), dictionary(by, "by")
    start = {name: real(value, f"The start of {name}") for name, value in start.items()}
    by = dict(zip(names_in(by, "by"), map(str, by.values()), strict=True))
    effects = names_in(participants, "participants")
    sampling = _sampling(draws, warmup, chains, target_accept) if _is_sampled(method, bool(effects)) else None
    rng = np.random.default_rng(checked_seed(seed))
    options = Options(
        agent=agent,
        depth=_whole(depth, "depth", 0),
        columns=_map_participant_column(participants, dictionary(columns, "columns"), by),
        ratings=ratings,
        choices=choices,
        labels=labels,
        response=response,
        where=where,
        scale=scale,
        offered=offered,
        drop_missing=drop_missing,
    )
    written = free if free is None or isinstance(free, Mapping) else dict.fromkeys(names_in(free, "free"))
    wanted = names_in(default_free(fixed) if written is None else written, "free")
    family = Family(model, [*wanted, *by, *effects], fixed, dict(options.mapped))
    family.begin(written or {}, start)

    groupings = list(dict.fromkeys([*by.values(), *[PARTICIPANT] * bool(effects)]))
    data = read_trials(trials, family, options, groupings)
    reread = partial(read_trials, family=family, options=options, groupings=groupings, levels=data.levels)
    freeing = Freeing(family, data)
    likelihood = freeing.likelihood(written, start, by, effects, lapse)
    notes, report = [*data.notes, *freeing.notes], validate_progress_callback(progress)
    result, doubts = estimate(likelihood, lapse is None, sampling, rng, reread, notes, report)
    for doubt in doubts:
        warnings.warn(doubt, ConstrualWarning, stacklevel=2)
    return result


def _map_participant_column(
    participants: object, columns: dict[str, Any], by: Mapping[str, str]
) -> dict[str, Any]:
    """Add to `columns` the grouping column that a dictionary of `participants` names."""
    if not isinstance(participants, Mapping) or not participants:
        return columns
    for name, column in participants.items():
        if not isinstance(column, str) or not column:
            raise InputError(f"participants[{name!r}] must be a column name, not {column!r:.60}.")
    column, *other_columns = dict.fromkeys(participants.values())
    if other_columns:
        raise InputError(
            f"participants names the columns {column!r} and {other_columns[0]!r}, but all random effects "
            "must share one grouping column. For an estimate for each label of another column, use `by`."
        )
    if column == PARTICIPANT:
        return columns
    mappings = [columns, *(value for value in columns.values() if isinstance(value, Mapping))]
    existing_columns = [mapping[PARTICIPANT] for mapping in mappings if PARTICIPANT in mapping]
    if PARTICIPANT in by.values() and not existing_columns:
        existing_columns = [PARTICIPANT]
    for existing in existing_columns:
        if existing != column:
            raise InputError(
                f"participants groups the trials by {column!r}, but `columns` or `by` uses {existing!r} as "
                "the participant column. Remove that entry, or use the same column in both."
            )
    return {**columns, PARTICIPANT: column}


def _whole(value: Any, option: str, least: int) -> int:
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{option} must be a whole number of at least {least}, not {value!r}.")
    return int(value)


def _sampling(draws: int, warmup: int, chains: int, target_accept: float) -> Sampling:
    if not 0 < real(target_accept, "target_accept") < 1:
        raise InputError(f"target_accept must be between 0 and 1, not {target_accept!r}.")
    counts = _whole(draws, "draws", 10), _whole(warmup, "warmup", 0), _whole(chains, "chains", 1)
    if (steps := chains * (warmup + draws)) > limits.NUTS_STEPS:
        raise LimitError(f"That is {steps:,} steps of NUTS; the limit is {limits.NUTS_STEPS:,}.")
    return Sampling(*counts, float(target_accept))


def _is_sampled(method: str | None, has_effects: bool) -> bool:
    chosen = ("nuts" if has_effects else "mle") if method is None else str(method).lower()
    if chosen not in ("mle", "nuts"):
        raise InputError(f"method must be 'mle' or 'nuts', not {method!r}.")
    if chosen == "mle" and has_effects:
        raise InputError(
            "Effects by participant need method='nuts'. For a separate estimate for each person, "
            "use by={NAME: 'participant'}."
        )
    if chosen == "nuts":
        require("fit", "Sampling the posterior")
    return chosen == "nuts"
