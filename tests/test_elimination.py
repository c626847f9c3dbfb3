"""Variable elimination against the sum over every combination."""

from itertools import combinations, product

import numpy as np
import pytest

from construal.sampling import elimination

BLOCK_COUNT, CANDIDATE_COUNT = 5, 6


def test_only_the_pair_that_exceeds_the_treewidth_limit_is_dropped():
    pairs = [*combinations(range(4), 2), (3, 4)]
    assert elimination.select_tractable_pairs(pairs) == [pair for pair in pairs if pair != (2, 3)]


@pytest.mark.parametrize("seed", range(20))
def test_the_total_and_the_draws_match_enumeration(seed):
    rng = np.random.default_rng(seed)
    pairs = rng.permutation(list(combinations(range(BLOCK_COUNT), 2)))[: 1 + seed // 2]
    selected_pairs = elimination.select_tractable_pairs([tuple(pair) for pair in pairs.tolist()])
    tables = {
        pair: (rng.random((CANDIDATE_COUNT, CANDIDATE_COUNT)) < 0.6) | np.eye(CANDIDATE_COUNT, dtype=bool)
        for pair in selected_pairs
    }
    tables |= {pair[::-1]: table.T for pair, table in tables.items()}
    log_weights = rng.standard_normal((BLOCK_COUNT, CANDIDATE_COUNT))

    choices = np.array(list(product(range(CANDIDATE_COUNT), repeat=BLOCK_COUNT))).T
    weights = np.exp(np.take_along_axis(log_weights, choices, axis=1).sum(axis=0))
    weights *= np.all([tables[a, b][choices[a], choices[b]] for a, b in selected_pairs], axis=0)

    chosen, log_total = elimination.sample_candidates(
        elimination.find_elimination_order(range(BLOCK_COUNT), selected_pairs),
        log_weights[:, None].copy(),
        lambda *pair: tables[pair][None] if pair in tables else None,
        100_000,
        rng,
    )
    assert log_total[0] == pytest.approx(np.log(weights.sum()), abs=1e-5)
    draw_counts = np.bincount(
        np.ravel_multi_index(chosen[:, 0], [CANDIDATE_COUNT] * BLOCK_COUNT), minlength=len(weights)
    )
    assert draw_counts / 100_000 == pytest.approx(weights / weights.sum(), abs=0.007)
    assert not draw_counts[weights == 0].any()
