"""Bayesian inference with no language: a listener can observe anything."""

import math
from collections.abc import Mapping, Sequence

from construal.rsa import Model, TableLike, expectation

# Each cause's prior probability, and the chance that it makes smoke.
CAUSES = {"fire": (0.01, 0.9), "incense": (0.05, 0.6), "asteroid": (1e-8, 1.0)}


def smoke(causes: Mapping[str, Sequence[float]] = CAUSES) -> Model:
    """Independent causes of smoke. An asteroid would explain it best, but is too rare to be believed.

    Learning of one cause explains the others away: compare `observer(smoke=True, incense=True)`.
    """
    model = Model(
        {name: [True, False] for name in [*causes, "smoke"]},
        priors={name: [chance, 1 - chance] for name, (chance, _) in causes.items()},
        source="A noisy-or causal model. The numbers are illustrative.",
    )
    clear = math.prod(model.table([1 - power, 1], name) for name, (_, power) in causes.items())
    model.add_listener("observer", model.table({True: 1 - clear, False: clear}, "smoke"), infers=list(causes))
    return model


def inverse_planning(
    reliability: TableLike = 0.9,
    belief_prior: TableLike = (0.8, 0.2),
    desire_prior: TableLike = 1,
    alpha: TableLike = 4,
) -> Model:
    """Someone presses a vending machine's button. What does she want, and does she trust its labels?"""
    snacks = "cookie", "bagel"
    model = Model(
        {"action": snacks, "belief": ["as labelled", "swapped"], "desire": snacks, "outcome": snacks},
        priors={"belief": belief_prior, "desire": desire_prior},
        parameters={"reliability": reliability, "alpha": alpha},
        source="Inverse planning. The numbers are illustrative.",
    )

    def dispenses(outcome: str, action: str, belief: str, reliability: float) -> float:
        return reliability if (outcome == action) == (belief == "as labelled") else 1 - reliability

    forecast = model.add_listener("forecast", dispenses, infers="outcome")
    utility = expectation(forecast, lambda outcome, desire: outcome == desire)
    actor = model.add_speaker("actor", utility, chooses="action")
    model.add_listener("observer", actor, infers=["belief", "desire"])
    return model
