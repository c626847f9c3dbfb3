"""Speakers who want something other than to pin down the whole world."""

from collections.abc import Mapping, Sequence

from construal.rsa import Game, Model, TableLike, expectation, informativity
from construal.rsa.gallery.sources import illustration, textbook


def relevance(n: int = 3, alpha: TableLike = 4) -> Game:
    """*Some* suggests *not all* when the question is whether all did, and not when it is whether any did.

    Ask with the question fixed, as in `listener("some", qud="any?")`, or let the listener infer it.
    """
    return Game(
        {"state": range(n + 1)},
        {"none": lambda state: state == 0, "some": lambda state: state > 0, "all": lambda state: state == n},
        quds={"any?": lambda state: state > 0, "all?": lambda state: state == n},
        alpha=alpha,
        source=illustration("the projection of Kao, Wu, Bergen and Goodman (2014)"),
    )


PRICES = 50, 51, 500, 501, 1000, 1001, 5000, 5001, 10000, 10001
KETTLE = 0.4205, 0.3865, 0.0533, 0.0538, 0.0223, 0.0211, 0.0112, 0.0111, 0.0083, 0.012
TOO_DEAR = 0.3173, 0.3173, 0.792, 0.792, 0.8933, 0.8933, 0.9524, 0.9524, 0.9864, 0.9864


def hyperbole(
    prices: Sequence[int] = PRICES,
    price_prior: TableLike = KETTLE,
    affect_given_price: Sequence[float] = TOO_DEAR,
    qud_prior: TableLike = 1,
    sharp_cost: TableLike = 1,
    alpha: TableLike = 1,
) -> Game:
    """ "The kettle cost 10,000 dollars". A false price can answer the question of how the speaker feels."""
    upset = dict(zip(prices, affect_given_price, strict=True))

    def rounded(price: int) -> int:
        return (price + 5) // 10 * 10

    return Game(
        {"price": prices, "affect": [0, 1]},
        prices,
        lambda utterance, price: utterance == price,
        quds={
            "exact_price": lambda price: price,
            "affect": lambda affect: affect,
            "exact_price_and_affect": lambda price, affect: (price, affect),
            "rounded_price": rounded,
            "rounded_price_and_affect": lambda price, affect: (rounded(price), affect),
        },
        prior={
            "price": price_prior,
            "affect": lambda affect, price: upset[price] if affect else 1 - upset[price],
            "qud": qud_prior,
        },
        cost={price: "sharp_cost" for price in prices if rounded(price) != price},
        alpha=alpha,
        parameters={"sharp_cost": sharp_cost},
        source=textbook("Kao, Wu, Bergen and Goodman (2014)", 3),
    )


# How true each verdict is of a performance that earned 0, 1, 2 or 3 hearts.
VERDICTS = {
    "yes_terrible": (0.9999, 0.3142, 0.0708, 0.0198),
    "yes_bad": (0.9999, 0.8777, 0.1759, 0.005),
    "yes_good": (0.0145, 0.1126, 0.9893, 0.9999),
    "yes_amazing": (0.0004, 0.0002, 0.1048, 0.9788),
    "not_terrible": (0.2749, 0.5285, 0.728, 0.9203),
    "not_bad": (0.0967, 0.365, 0.7597, 0.9174),
    "not_good": (0.9909, 0.736, 0.2552, 0.2228),
    "not_amazing": (0.9652, 0.9857, 0.7873, 0.0018),
}
PHI_GRID = tuple(k / 20 for k in range(20))


def politeness(
    truth: Mapping[str, Sequence[float]] = VERDICTS,
    negation_cost: TableLike = 0.35,
    phi_grid: Sequence[float] = PHI_GRID,
    alpha1: TableLike = 4,
    alpha2: TableLike = 4,
    w_inform: TableLike = 0.35,
    w_social: TableLike = 0.05,
    w_present: TableLike = 0.6,
) -> Model:
    """S1 weighs truth against kindness by `phi`. S2 also wants to seem to have a certain `phi`."""
    weights = {"w_inform": w_inform, "w_social": w_social, "w_present": w_present}
    model = Model(
        {"utterance": truth, "state": range(len(next(iter(truth.values())))), "phi": phi_grid},
        parameters={"alpha1": alpha1, "alpha2": alpha2, "negation_cost": negation_cost, **weights},
        source=textbook("Yoon, Tessler, Goodman and Frank (2020)", 9),
    )
    phi = model["phi"]
    cost = model["negation_cost"] * (lambda utterance: utterance.startswith("not"))
    l0 = model.add_listener("L0", truth, infers="state")
    s1 = model.add_speaker(
        "S1", phi * informativity(l0) + (1 - phi) * expectation(l0, "state"), cost=cost, alpha="alpha1"
    )
    l1 = model.add_listener("L1", s1, infers=["state", "phi"])
    utility = (
        informativity(l1, "state") * "w_inform"
        + expectation(l1, "state") * "w_social"
        + informativity(l1, "phi") * "w_present"
    )
    model.add_speaker("S2", utility, cost=cost, alpha="alpha2")
    return model
