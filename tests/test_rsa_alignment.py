"""Labelled tables are aligned by the names and labels of their dimensions."""

import io

import numpy as np
import pandas as pd
import pytest
import xarray as xr

from construal import InputError
from construal.rsa import Game, Model

VARIABLES = {"rain": [0, 1], "wind": [0, 1]}
JOINT = np.array([[0.1, 0.2], [0.3, 0.4]])
FRAME = pd.DataFrame(JOINT).rename_axis(index="rain", columns="wind")
SERIES = FRAME.stack()


def compute_prior(prior, variables=VARIABLES):
    return Game(variables, {"silence": True}, prior=prior).listener("silence", depth=0)


@pytest.mark.parametrize(
    "prior",
    [
        FRAME,
        FRAME.T,
        FRAME.T.iloc[::-1],
        FRAME.T.rename_axis(columns=None),
        FRAME.T.rename_axis(index=None),
        FRAME.T.rename_axis(index="Wind", columns=None),
        FRAME.rename_axis(index=None, columns=None),
        SERIES,
        SERIES.swaplevel().iloc[::-1],
        SERIES.swaplevel().to_frame("p"),
        SERIES.swaplevel().reset_index(name="p"),
        SERIES.rename_axis([None, None]),
        SERIES.to_dict(),
        xr.DataArray(FRAME.T),
        xr.DataArray(JOINT.T, dims=["wind", "rain"]),
        xr.DataArray(FRAME).stack(cell=["wind", "rain"]),
    ],
)
def test_a_joint_prior_is_aligned(prior):
    assert compute_prior(prior).array == pytest.approx(JOINT)


def test_results_round_trip_in_another_variable_order():
    result = compute_prior(JOINT)
    for prior in result, result.to_pandas(), result.to_xarray(), pd.read_csv(io.StringIO(result.to_csv())):
        assert compute_prior(prior, {"wind": [0, 1], "rain": [0, 1]}).array == pytest.approx(JOINT.T)


def test_unnamed_dimensions_are_aligned_by_their_labels():
    prior = pd.DataFrame(JOINT.T, ["calm", "gale"], ["dry", "wet"])
    variables = {"rain": ["dry", "wet"], "wind": ["calm", "gale"]}
    assert compute_prior(prior, variables).array == pytest.approx(JOINT)


def test_a_series_belongs_to_the_variable_that_its_index_names():
    prior = pd.Series([1, 3]).rename_axis("wind")
    assert compute_prior(prior).marginal("wind").array == pytest.approx([0.25, 0.75])


def test_a_multiindex_can_hold_tuple_worlds():
    assert compute_prior(SERIES, list(SERIES.index)).array == pytest.approx(JOINT.ravel())


def test_a_conditional_prior_and_a_table_need_no_list_of_variables():
    model = Model(VARIABLES, priors={"wind": FRAME.T})
    assert model.prior("wind")(rain=1).array == pytest.approx([3 / 7, 4 / 7])
    assert model.table(FRAME.T)().array == pytest.approx(JOINT)


def test_meanings_and_counts_are_aligned():
    labels = ["some", "all"]
    truth = pd.DataFrame([[1, 0], [1, 1]], labels, labels).rename_axis(index="world", columns="utterance")
    games = [Game(labels, labels, truth), *map(Game.from_table, [truth, truth.stack(), xr.DataArray(truth)])]
    counts = pd.DataFrame({"world": ["all"] * 3, "utterance": ["some"] * 3}).value_counts()
    for game in games:
        assert game.listener("some").array == pytest.approx([0.75, 0.25])
        assert game.listener().log_likelihood(counts) == pytest.approx(3 * np.log(0.25))


@pytest.mark.parametrize(
    ("prior", "message"),
    [
        (FRAME.T.rename_axis(index="wnd", columns=None), "dimension 'wnd'.*wind"),
        (FRAME.rename_axis(index="wind"), "two dimensions named wind"),
        (SERIES.iloc[:3], "no entry for rain = 1, wind = 1"),
        (SERIES.iloc[[0, 1, 2, 3, 3]], "two entries for 1 of rain, 1 of wind"),
        ({"rain": pd.Series([1, 3]).rename_axis("wind")}, "indexed by wind, but must be indexed by rain"),
    ],
)
def test_a_table_that_cannot_be_aligned_is_rejected(prior, message):
    with pytest.raises(InputError, match=message):
        compute_prior(prior)


def test_dictionary_worlds_are_rejected_with_their_rewrite():
    with pytest.raises(InputError) as error:
        compute_prior(None, [{"rain": 0, "wind": 0}, {"rain": 1, "wind": 0}])
    assert "worlds={'rain': [0, 1], 'wind': [0]}" in str(error.value)
