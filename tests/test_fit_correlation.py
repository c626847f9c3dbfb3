"""The correlation counts a choice between two options once."""

import numpy as np
import pandas as pd
import pytest

from construal import fit
from construal.rsa import Model

PREDICTED = [0.80, 0.85, 0.90, 0.95]
OBSERVED = [0.90, 0.92, 0.84, 0.83]
ITEM_CORRELATION = np.corrcoef(PREDICTED, OBSERVED)[0, 1]


def fit_items(worlds, pairs, measure="count", second_shares=None, **options):
    """In item i, the model gives PREDICTED[i] to the first world of pairs[i], and the rest to the second."""

    def get_probability(utterance, world):
        shares = PREDICTED[utterance], 1 - PREDICTED[utterance]
        return dict(zip(pairs[utterance], shares, strict=True)).get(world, 0)

    model = Model({"utterance": range(4), "world": worlds})
    model.add_listener("person", get_probability, infers="world")
    shares = zip(OBSERVED, second_shares or [1 - share for share in OBSERVED], strict=True)
    rows = [
        (item, world, round(100 * share) if measure == "count" else share)
        for item, item_shares in enumerate(shares)
        for world, share in zip(pairs[item], item_shares, strict=True)
    ]
    trials = pd.DataFrame(rows, columns=["utterance", "world", measure])
    return fit(model, trials, {}, agent="person", **options)


@pytest.mark.parametrize(
    ("worlds", "pairs"),
    [("ab", ["ab"] * 4), ("ba", ["ab"] * 4), ("abc", ["ab"] * 4), ("abcdefgh", ["ab", "dc", "ef", "hg"])],
)
def test_two_choice_data_give_the_correlation_across_items(worlds, pairs):
    result = fit_items(list(worlds), pairs)
    assert result.to_dict()["correlation"] == pytest.approx(ITEM_CORRELATION)
    assert f"r = {ITEM_CORRELATION:.3f} over 4 cells" in repr(result)
    assert len(result.table) == 4 * len(worlds)


def test_two_offered_options_count_once_despite_lapses():
    pairs = ["ab", "cb", "ad", "cd"]
    offered = {"offered": lambda utterance, world: world in pairs[utterance]}
    result = fit_items(list("abcd"), pairs, lapse=0.1, **offered)
    assert result.correlation == pytest.approx(ITEM_CORRELATION)


def test_ratings_count_once_only_if_they_are_complementary():
    assert fit_items(["a", "b"], ["ab"] * 4, "rating").correlation == pytest.approx(ITEM_CORRELATION)
    assert len(fit_items(["a", "b"], ["ab"] * 4, "rating", [0.3, 0.2, 0.4, 0.1]).correlation_table) == 8


def test_the_plot_shows_the_correlated_cells(tmp_path):
    (axes,) = fit_items(["a", "b"], ["ab"] * 4).plot(tmp_path / "fit.svg").axes
    assert np.asarray(axes.collections[0].get_offsets()) == pytest.approx(np.c_[PREDICTED, OBSERVED])
