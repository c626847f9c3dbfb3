"""Each fast path, against the plain log-space formula over the whole joint table."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from plain_rsa import assert_agrees, log, normalise, speak, total
from scipy import sparse

from construal.rsa import Game, Model, expectation, functions, gallery, informativity
from construal.rsa.engine import addition, normalisation, summation
from construal.rsa.engine.products import Cases
from construal.rsa.engine.sparse import Sparse

SEEDS = st.integers(0, 2**32)
ALPHAS = st.sampled_from([0, 1e-9, 0.3, 1, 2.5, 30, 200, 1_000, 1e5, math.inf])
pytestmark = pytest.mark.usefixtures("quiet_numpy")


def plain_game(truth, prior, cost, alpha, depth):
    listener = normalise(log(truth) + log(prior), 1)
    for _ in range(depth):
        speaker = speak(listener - cost[:, None], alpha)
        listener = normalise(speaker + log(prior), 1)
    return listener, speaker


def depth_for(alpha, depth):
    """Each level multiplies rounding errors by alpha, in any formula."""
    return (
        depth
        if alpha in (0, math.inf) or alpha < 5
        else min(depth, 3 if alpha <= 30 else 2 if alpha <= 200 else 1)
    )


def random_game(seed, graded, size=12, density=0.4):
    random = np.random.default_rng(seed)
    utterances, worlds = random.integers(2, size, 2)
    truth = (random.random((utterances, worlds)) < density) * (
        random.random((utterances, worlds)) ** 9 if graded else 1
    )
    prior = random.random(worlds) ** random.choice([1, 20]) * (random.random(worlds) < 0.9)
    truth[0, 0] = prior[0] = 1
    return truth, prior, random.random(utterances) * random.choice([0.1, 5])


@settings(max_examples=300)
@given(SEEDS, ALPHAS, st.integers(1, 5), st.booleans(), st.sampled_from([np.array, sparse.csr_array]))
def test_boolean_graded_and_sparse_games(seed, alpha, depth, graded, form):
    truth, prior, cost = random_game(seed, graded)
    depth = depth_for(alpha, depth)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("construal.rsa.constants.SPARSE_SHARE", math.inf)
        game = Game(range(len(prior)), range(len(cost)), form(truth), prior=prior, cost=cost, alpha=alpha)
    listener, speaker = plain_game(truth, prior, cost, alpha, depth)
    assert_agrees(game.listener(depth=depth), listener)
    assert_agrees(game.speaker(depth=depth), speaker.T)
    assert_agrees(game.speaker(0, depth=depth), speaker[:, 0])


@given(
    SEEDS, st.lists(ALPHAS, min_size=1, max_size=4), st.sampled_from([1, 20]), st.booleans(), st.booleans()
)
def test_sweeps(seed, alphas, repeats, graded, as_sparse):
    truth, prior, cost = random_game(seed, graded, size=25)
    depth = min(depth_for(alpha, 3) for alpha in alphas)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("construal.rsa.constants.SPARSE_SHARE", math.inf)
        game = Game(
            range(len(prior)),
            range(len(cost)),
            sparse.coo_array(truth) if as_sparse else truth,
            prior=prior,
            cost=cost,
        )
    expected = [plain_game(truth, prior, cost, alpha, depth)[0] for alpha in alphas] * repeats
    assert_agrees(game.listener(alpha=alphas * repeats, depth=depth), np.array(expected))


@pytest.mark.parametrize(("alpha", "depth"), [(1.5, 5), (4, 6), (300, 2)])
@pytest.mark.parametrize("graded", [False, True])
def test_games_too_large_to_collapse_cheaply(monkeypatch, alpha, depth, graded):
    monkeypatch.setattr(normalisation, "CHEAP_CELLS", 0)
    monkeypatch.setattr(normalisation, "LARGE_CELLS", 0)
    monkeypatch.setattr(summation, "SLICE_CELLS", 0)
    truth, prior, cost = random_game(1, graded, size=200)
    game = Game(range(len(prior)), range(len(cost)), truth, prior=prior, cost=cost, alpha=alpha)
    assert_agrees(game.listener(depth=depth), plain_game(truth, prior, cost, alpha, depth)[0], rtol=1e-7)


@settings(max_examples=60)
@given(SEEDS, ALPHAS, st.booleans(), st.booleans())
def test_each_utterance_reading_its_own_threshold(seed, alpha, silence, collapse):
    random = np.random.default_rng(seed)
    size = 30
    prior, high, low, cost = random.random(size) ** 5, *random.random((2, size)), random.random(5)
    words = {
        "tall": lambda height, high: height > high,
        "not tall": lambda height, high: height <= high,
        "short": lambda height, low: height < low,
        "middling": lambda height: (height > 10) & (height < 20),
        "silence": lambda: silence,
    }
    grid = dict(zip(["height", "high", "low"], np.indices([size] * 3), strict=True))
    truth = np.array(
        [
            np.broadcast_to(word(*map(grid.get, functions.names_read(word, grid))), [size] * 3)
            for word in words.values()
        ]
    )
    belief = log(prior)[:, None, None]
    speaker = speak(normalise(log(truth) + belief, 1) - cost[:, None, None, None], alpha)
    joint = normalise(speaker + belief + log(high)[:, None] + log(low), (1, 2, 3))
    second = normalise(speak(total(joint, (2, 3))[..., 0, 0] - cost[:, None], alpha) + log(prior), 1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(addition, "CELLS_PER_CASE", 1)
        patch.setattr("construal.rsa.constants.CELLS_PER_CASE", 1)
        patch.setattr(summation, "SLICE_CELLS", 0)
        patch.setattr(normalisation, "CHEAP_CELLS", math.inf if collapse else 0)
        game = Game(
            {"height": range(size)},
            words,
            latents={"high": range(size), "low": range(size)},
            prior={"height": prior, "high": high, "low": low},
            cost=cost,
            alpha=alpha,
        )
        assert isinstance(stored(game.L0)[0], Cases)
        assert_agrees(game.listener(), normalise(total(joint, (2, 3)), 1), rtol=1e-8)
        assert_agrees(game.listener(over=["high", "low"]), normalise(total(joint, 1), (2, 3)), rtol=1e-8)
        assert_agrees(game.speaker(high=3), speaker[:, :, 3].transpose(1, 2, 0), rtol=1e-8)
        if depth_for(alpha, 2) == 2 and alpha < math.inf:
            assert_agrees(game.listener(depth=2), second, rtol=1e-8)


def stored(listener):
    truth = listener.reasons["truth"]
    return truth.scope.evaluate(truth, truth.scope.query({})).product


@given(SEEDS, ALPHAS, st.booleans())
def test_questions_under_discussion(seed, alpha, as_sparse):
    truth, prior, cost = random_game(seed, graded=True)
    worlds, moduli = np.arange(len(prior)), [2, 3, 100]
    same = np.array([worlds[:, None] % m == worlds % m for m in moduli]).transpose(1, 0, 2)
    depth = depth_for(alpha, 2)
    listener = normalise(log(truth) + log(prior), 1)
    for _ in range(depth):
        projected = total(listener[:, None, None, :] + log(same), 3)[..., 0]
        speaker = speak(projected - cost[:, None, None], alpha)
        listener = normalise(total(speaker, 2)[..., 0] + log(prior), 1)
    quds = {m: lambda world, m=m: world % m for m in moduli}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("construal.rsa.constants.SPARSE_SHARE", math.inf if as_sparse else 0)
        game = Game(
            worlds,
            range(len(cost)),
            sparse.csr_array(truth) if seed % 2 else truth,
            prior=prior,
            cost=cost,
            quds=quds,
        )
        assert_agrees(game.listener(alpha=alpha, depth=depth), listener)


@given(SEEDS, ALPHAS)
def test_expected_log_scores(seed, alpha):
    truth, prior, cost = random_game(seed, graded=True, density=0.8)
    beliefs = np.random.default_rng(seed).random((4, len(prior)))
    beliefs[:, 1:] *= beliefs[:, 1:] > 0.7
    model = Model({"utterance": range(len(cost)), "seen": range(4), "world": range(len(prior))})
    literal = model.add_listener("L0", truth, infers="world", priors={"world": prior})
    belief = model.add_listener("belief", model.table(beliefs, "seen", "world"), infers="world")
    speaker = model.add_speaker("S1", expectation(belief, informativity(literal)), cost=cost, alpha=alpha)
    scores = normalise(log(truth) + log(prior), 1)[:, None, :]
    utility = np.where(beliefs > 0, beliefs / beliefs.sum(1, keepdims=True) * scores, 0).sum(2)
    if np.isfinite(utility).any():
        assert_agrees(speaker(), speak(utility - cost[:, None], alpha).T)


def test_a_large_sparse_game():
    size = 20_000
    truth = sparse.random_array((size, size), density=5e-4, format="csr", rng=0) > 0
    listener = truth.astype(float)
    for axis in [1, 0, 1, 0, 1]:
        listener = listener.power(1.5) if axis == 0 else listener
        scale = sparse.diags_array(1 / np.maximum(listener.sum(axis), 1e-300))
        listener = (listener @ scale if axis == 0 else scale @ listener).tocsr()
    sets = {u: set(truth.indices[truth.indptr[u] : truth.indptr[u + 1]].tolist()) for u in range(size)}
    for game in Game(range(size), range(size), truth), Game(range(size), sets):
        assert isinstance(stored(game.L0)[0], Sparse)
        np.testing.assert_allclose(
            game.listener(7, depth=2, alpha=1.5).array, listener[[7]].toarray()[0], rtol=1e-12
        )


def test_two_thresholds_on_a_grid_whose_cube_is_past_the_limit():
    heard = gallery.tall(np.linspace(-4, 4, 600), antonym=True).listener("tall")
    coarse = gallery.tall(np.linspace(-4, 4, 60), antonym=True).listener("tall")
    assert heard.mean() == pytest.approx(coarse.mean(), abs=0.02)


@pytest.mark.parametrize(
    "function",
    [
        lambda x, y: x > y,
        lambda x, y: (x > 97) + (y > 97),
        lambda x, y: (x > 97) - (y > 97),
        lambda x, y: sum([x == 57, y == 31]),
        lambda x, y: x > 3 and y < 90,
        lambda x, y: max(x, y),
        lambda x, y: np.max(x) - y,
        lambda x, y: x - np.mean(x) + y,
        lambda x, y: (2 ** (x * (y == 13))) % 7,
        lambda x, y: x**12 * (y == 41) > 0,
        lambda x, y: (x + 1) ** -y,
        lambda x, y: x / y if y else -1,
        lambda x, y: x // 7 + y % 3,
        lambda x, y: math.exp(-x / 10) * y,
        lambda x, y: np.where(x > y, np.sqrt(x), 0),
        lambda x, y: np.eye(100)[x, y],
        lambda x, y: len(str(x)) + y,
        lambda x, y: isinstance(x, int) * y + x,
        lambda x, y: x in (1, 2, y),
        lambda x, y: str(x) == "57",
        lambda y, x: f"{x}" == "57" or y,
        lambda x, step=2, y=0: x * step - y,
        lambda x, y: x,
    ],
)
def test_a_large_table_has_the_values_of_plain_calls(function):
    table = Model({"x": range(100), "y": range(100)}).table(function)()
    np.testing.assert_allclose(
        table.array, [[float(function(x=x, y=y)) for y in range(100)] for x in range(100)], rtol=1e-14
    )


@given(SEEDS, st.sampled_from([1e8, 1e12]), st.booleans())
def test_alphas_that_leave_a_float_few_digits(seed, alpha, graded):
    """Log probabilities near -alpha are rounded by about alpha * 1e-16, in the plain formula too."""
    truth, prior, cost = random_game(seed, graded)
    game = Game(range(len(prior)), range(len(cost)), truth, prior=prior, cost=cost, alpha=alpha)
    listener, speaker = plain_game(truth, prior, cost, alpha, 1)
    assert_agrees(game.speaker(), speaker.T)
    np.testing.assert_allclose(np.nan_to_num(game.listener().array), np.exp(listener), atol=alpha * 1e-15)


def test_one_function_for_all_utterances_is_split_by_what_each_reads():
    def meaning(utterance, height, threshold, short_threshold):
        if utterance == "silence":
            return True
        return height > threshold if utterance == "tall" else height < short_threshold

    apart = gallery.tall(np.linspace(-4, 4, 150), antonym=True)
    together = apart.replace(utterances=apart.variables["utterance"], meaning=meaning)
    assert isinstance(stored(together.L0)[0], Cases)
    assert together.listener().array == pytest.approx(apart.listener().array)
