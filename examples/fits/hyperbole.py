""" "The kettle cost 10,000 dollars": slider ratings of what it really cost.

Data and measured priors: Kao, Wu, Bergen and Goodman (2014), Experiment 1; the file
data/mTurkExp/hyperboleThreeDomains/data1017_normalized.csv of github.com/jeaneis/hyperbole.

Usage: hyperbole.py data1017_normalized.csv [nuts]
"""

import sys

import construal
from construal.rsa import Model, informativity

PRICES = 50, 51, 500, 501, 1000, 1001, 5000, 5001, 10000, 10001
PRICE_PRIOR = {
    "electric kettle": (0.4205, 0.3865, 0.0533, 0.0538, 0.0223, 0.0211, 0.0112, 0.0111, 0.0083, 0.0120),
    "laptop": (0.0219, 0.0213, 0.2002, 0.1939, 0.2149, 0.1926, 0.0599, 0.0536, 0.0206, 0.0211),
    "watch": (0.2300, 0.2425, 0.1305, 0.1225, 0.0784, 0.0715, 0.0414, 0.0417, 0.0211, 0.0204),
}
TOO_DEAR = {
    "electric kettle": (0.3173, 0.7920, 0.8933, 0.9524, 0.9864),
    "laptop": (0.0393, 0.3779, 0.6281, 0.8947, 0.9655),
    "watch": (0.2287, 0.6900, 0.8324, 0.9359, 0.9911),
}
GOALS = {
    "exact price and affect": lambda price, affect: (price, affect),
    "rounded price and affect": lambda price, affect: (price // 10, affect),
    "exact price": lambda price: price,
    "rounded price": lambda price: price // 10,
    "affect": lambda affect: affect,
}
# The authors maximise a correlation, which is least squares with the ratings on a scale of their own.
FREE = {"power": (0, 2), "round_weight": (0, 10), "rating_intercept": (-1, 1), "rating_slope": (0, 5)}


def affect_prior(affect, price, domain):
    upset = TOO_DEAR[domain][PRICES.index(price) // 2]
    return upset if affect else 1 - upset


def model():
    talk = Model(
        {"domain": PRICE_PRIOR, "utterance": PRICES, "price": PRICES, "affect": [0, 1], "qud": GOALS},
        priors={
            "price": lambda price, domain: PRICE_PRIOR[domain][PRICES.index(price)],
            "affect": affect_prior,
            "qud": [1, 1, 1, 1, 2],
        },
        parameters={"power": 1, "round_weight": 1},
    )
    world = ["price", "affect"]
    l0 = talk.add_listener("L0", lambda utterance, price: utterance == price, infers=world)
    s1 = talk.add_speaker("S1", informativity(l0, GOALS), weight=dict.fromkeys(PRICES[::2], "round_weight"))
    l1 = talk.add_listener("L1", s1, infers=world, sums="qud")
    # People spread their sliders more evenly than the listener spreads her belief.
    talk.add_listener("person", l1 ** "power", infers=world, priors={"price": 1, "affect": 1})
    return talk


def fit(path, **options):
    columns = {"price": "interpretation", "rating": "interpretationProb"}
    return construal.fit(model(), path, FREE, agent="person", columns=columns, **options)


if __name__ == "__main__":
    print(fit(sys.argv[1], method=[*sys.argv[2:], "mle"][0]))
