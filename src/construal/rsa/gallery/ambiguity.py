"""Sentences with several readings."""

from collections.abc import Mapping, Sequence

from construal.rsa import Model, TableLike, informativity
from construal.rsa.gallery.sources import textbook

# How likely each subject is to go to a riverside, and to a financial bank.
HABITS = {"Mary": (0.1, 0.1), "the otter": (0.6, 0.01), "the businessman": (0.01, 0.6)}


def bank(
    habits: Mapping[str, Sequence[float]] = HABITS, sense_prior: TableLike = 1, alpha: TableLike = 1
) -> Model:
    """ "X went to the bank". The sense is a random choice, and L0 conditions on the sentence being true."""
    model = Model(
        {
            "utterance": ["went to the bank", "silence"],
            "subject": habits,
            "sense": ["river", "money"],
            "to_river": [True, False],
            "to_money": [True, False],
        },
        priors={
            "sense": sense_prior,
            "to_river": lambda to_river, subject: habits[subject][0] if to_river else 1 - habits[subject][0],
            "to_money": lambda to_money, subject: habits[subject][1] if to_money else 1 - habits[subject][1],
        },
        parameters={"alpha": alpha},
        source="Ambiguity as a random choice of sense. The numbers are illustrative.",
    )
    meaning = {
        "went to the bank": lambda sense, to_river, to_money: to_river if sense == "river" else to_money,
        "silence": True,
    }
    trips = ["to_river", "to_money"]
    l0 = model.add_listener("L0", meaning, infers=["sense", *trips])
    s1 = model.add_speaker("S1", informativity(l0, trips))
    model.add_listener("L1", s1, infers=trips)
    return model


def scope_ambiguity(
    n: int = 3, scope_prior: TableLike = (1, 1), cost: TableLike = 1, alpha: TableLike = 1
) -> Model:
    """ "Every horse didn't jump". S2 judges whether that fits a state, with no cost or question."""
    quds = {"count": lambda state: state, "all": lambda state: state == n, "none": lambda state: state == 0}
    model = Model(
        {
            "utterance": ["null", "every-not"],
            "state": range(n + 1),
            "scope": ["surface", "inverse"],
            "qud": quds,
        },
        priors={"scope": scope_prior},
        parameters={"alpha": alpha},
        source=textbook("Scontras and Pearl (2021)", 4),
    )
    meaning = {
        "null": True,
        "every-not": lambda state, scope: state == 0 if scope == "surface" else state < n,
    }
    l0 = model.add_listener("L0", meaning, infers="state")
    s1 = model.add_speaker("S1", informativity(l0, quds), cost=cost)
    l1 = model.add_listener("L1", s1, infers=["state", "scope", "qud"])
    model.add_speaker("S2", informativity(l1, "state"), alpha=1)
    return model
