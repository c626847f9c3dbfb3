"""Learning, against closed forms, quadrature and rejection sampling."""

import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import construal
from construal import ConstrualWarning, InputError, LabelError, LimitError, infer, learn
from construal.learning import prediction
from construal.logic import Individual, Predicate, cosine

POUNDS = np.array([180, 190, 170, 165, 100, 150, 130, 150])
PEOPLE = pd.DataFrame({"weight (lb)": POUNDS, "sex": ["male"] * 4 + ["female"] * 4})
BENCHMARKS = Path(__file__).parent.parent / "benchmarks"


@pytest.fixture(scope="module")
def people():
    return learn(PEOPLE)


@pytest.fixture(scope="module")
def animals():
    rng = np.random.default_rng(0)
    kind = rng.integers(3, size=150)
    table = {
        "kind": np.array(["bird", "cat", "horse"])[kind],
        "flies": np.where(rng.random(150) < np.where(kind == 0, 0.9, 0.05), "yes", "no"),
        "height (cm)": rng.normal(np.array([30, 50, 110])[kind], 20),
    }
    return learn(pd.DataFrame(table).mask(rng.random((150, 3)) < 0.1), "kind")


def test_one_measure_is_probit_regression(people):
    """Its slope and intercept are bivariate t with two degrees of freedom."""
    grid = np.sinh(np.linspace(-7, 7, 700))
    slope, intercept = np.meshgrid(grid, grid)
    weights = (1 + (slope**2 + intercept**2) / 2) ** -2 * np.sqrt((1 + slope**2) * (1 + intercept**2))

    def male(pounds):
        return stats.norm.cdf(intercept + slope * (pounds - POUNDS.mean()) / POUNDS.std())

    weights *= np.prod([male(p) for p in POUNDS[:4]], axis=0) * np.prod(
        [1 - male(p) for p in POUNDS[4:]], axis=0
    )
    expected = [np.average(male(pounds), weights=weights) for pounds in (120, 155, 190)]
    assert people.predict({"weight": [120, 155, 190]})["male"].tolist() == pytest.approx(expected, abs=0.025)
    assert expected[-1] > 0.9


def test_the_rule_of_succession():
    meanings = learn({"sings": ["yes"] * 5 + ["no"]})
    assert infer([], "Ann sings.", lexicon=meanings).probability == pytest.approx(6 / 8, abs=0.02)


def test_classes_and_missing_cells_against_rejection_from_the_prior():
    rng, draws = np.random.default_rng(0), 1_500_000
    normals = rng.standard_normal((draws, 5, 4))
    roots = np.linalg.inv(np.linalg.cholesky(normals.swapaxes(1, 2) @ normals))  # inverse Wishart
    mean, kept = rng.standard_normal((draws, 1, 4)), np.arange(draws)
    rows = [(0, True), (1, False), (2, None)]
    for kind, answer in [*rows, (None, True)]:
        degrees = (mean[kept] + rng.standard_normal((len(kept), 40 if kind is None else 1, 4))) @ roots[kept]
        kinds, answers = degrees[..., :3].argmax(axis=-1), degrees[..., 3] > 0
        if kind is not None:
            kept = kept[((kinds == kind) & ((answers == answer) | (answer is None)))[:, 0]]
    expected = np.bincount(kinds[answers]) / answers.sum()
    meanings = learn(pd.DataFrame(rows, columns=["kind", "sings"]), "kind")
    assert meanings.predict({"sings": [True]}).iloc[0].tolist() == pytest.approx(expected, abs=0.025)


def test_cosines_are_calibrated_from_degrees_classes_and_gaps():
    true, errors = {("age", "rich"): 0.6, ("old", "fast"): -0.4, ("rich", "speed"): 0}, []
    for rng in map(np.random.default_rng, range(12)):
        x = rng.multivariate_normal([0, 0.5, 0], [[1, 0.6, -0.4], [0.6, 1, 0], [-0.4, 0, 1]], 2000)
        table = pd.DataFrame({"age": 40 + 9 * x[:, 0], "rich": x[:, 1] > 0, "speed": x[:, 2]})
        meanings = learn(table.mask(rng.random(x.shape) < 0.2))
        found = [meanings.cosine(*pair) for pair in true]
        assert max(one.standard_deviation for one in found) < 0.04
        errors += [
            (one.mean - at) / one.standard_deviation for one, at in zip(found, true.values(), strict=True)
        ]
    assert stats.chi2.ppf(0.005, 36) < np.square(errors).sum() < stats.chi2.ppf(0.995, 36)


@pytest.mark.parametrize(("rows", "true"), [(30, 0.99), (100, 0.95)])
def test_a_cosine_near_1_is_not_shrunk_out_of_its_interval(rows, true):
    """The prior may move Fisher's interval by under a standard error."""
    x = np.random.default_rng(0).multivariate_normal([0, 0], [[1, true], [true, 1]], rows)
    low, high = learn({"a": x[:, 0], "b": x[:, 1]}).cosine("a", "b").interval()
    expected = np.arctanh(stats.pearsonr(*x.T).confidence_interval())
    assert np.arctanh([low, high]) == pytest.approx(expected, abs=np.ptp(expected) / 4)


def test_a_column_may_be_a_copy_of_another(people):
    meanings = learn(PEOPLE.assign(stones=POUNDS / 14))
    assert meanings.cosine("weight", "stones").mean > 0.99
    assert meanings.predict({"weight": [190], "stones": [None]})["male"][0] > 0.9
    assert infer("Al weighs 190 lb.", "Al is male.", lexicon=meanings).probability > 0.9


def test_many_classes_are_predicted_as_few_are(monkeypatch):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {"x": (x := rng.normal(size=60)), "kind": np.argsort(x + rng.normal(size=60)).argsort() // 6}
    )
    meanings = learn(table, "kind")
    quick = meanings.predict(table[:10])
    monkeypatch.setattr(prediction, "_FEW_CLASSES", 10)
    assert quick.values == pytest.approx(meanings.predict(table[:10]).values, abs=0.02)


def test_units_and_order_change_nothing(people):
    expected = people.predict({"weight": [190]})
    stones = PEOPLE.assign(**{"weight (lb)": POUNDS / 14e-30 + 3e31})
    assert learn(stones).predict({"weight": [190 / 14e-30 + 3e31]}).values == pytest.approx(
        expected.values, abs=1e-6
    )
    assert learn(PEOPLE.iloc[::-1, ::-1]).predict({"weight": [190]}).values == pytest.approx(
        expected.values, abs=1e-6
    )
    assert people.predict({"Weight (kg)": [86.1825503]}).values == pytest.approx(expected.values)
    assert people.predict({"weight": [100, None, 190]}).values[2] == pytest.approx(expected.values[0])
    with pytest.raises(InputError, match="cm does not convert to lb"):
        people.predict({"weight (cm)": [1]})


def test_a_column_of_two_numbers_is_yes_or_no_in_any_unit():
    tables = [PEOPLE.assign(beard=np.array([1, 1, 0, 1, 0, 0, 0, 0]) * unit) for unit in (1, 2.5)]
    first = learn(tables[0], "sex").predict({"weight": [155] * 2, "beard": ["no", "Yes"]})
    second = learn(tables[1], "sex").predict({"weight": [155] * 2, "beard": [0, 3]})
    assert first.values == pytest.approx(second.values)
    assert first["male"][1] > first["male"][0] + 0.2


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer"])
def test_log_loss_is_below_naive_bayess(name, monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARKS)
    ours, naive_bayes, _ = runpy.run_path(str(BENCHMARKS / "learn.py"))["log_losses"](name)
    assert ours < naive_bayes


def test_infer_agrees_with_predict(people, animals):
    answer = infer("Al weighs 160 pounds.", "Al is male.", lexicon=people)
    assert answer.probability == pytest.approx(people.predict({"weight": [160]})["male"][0], abs=0.02)
    questions = [f"Tom is a {kind}." for kind in ("bird", "cat", "horse")]
    answers = infer("Tom is 0.6 m tall and does not fly.", questions, lexicon=animals)
    expected = animals.predict({"height": [60], "flies": [False]}).iloc[0].tolist()
    assert [answer.probability for answer in answers] == pytest.approx(expected, abs=0.025)


def test_a_columns_classes_exclude_each_other(people, animals):
    assert infer("Al is male.", "Al is female.", lexicon=people).verdict == "contradicted"
    assert infer("Tom is a cat.", "Tom is a horse.", lexicon=animals).verdict == "contradicted"
    assert infer("Tom is not a cat or a horse.", "Tom is a bird.", lexicon=animals).verdict == "entailed"


def test_learnt_words_work_everywhere(people, animals):
    assert infer([], "Most birds fly.", lexicon=animals).probability > 0.97
    assert (
        infer("Tom is a horse. Kit is a cat.", "Tom is taller than Kit.", lexicon=animals).probability > 0.8
    )
    assert infer("Al is light.", "Al is male.", lexicon=people).probability < 0.3
    assert 165 < construal.distribution("Al is male.", "How heavy is Al?", lexicon=people).mean < 180
    heard = construal.interpret("Al is heavy.", "Al is male.", lexicon=people)
    assert heard.probability > heard.literal + 0.05 > 0.65
    al = Individual("Al")
    found = construal.distribution(
        [],
        cosine(Predicate("heavy"), Predicate("flies")),
        lexicon=learn({"weight": POUNDS, "flies": POUNDS > 160}),
    )
    assert found.mean == pytest.approx(people.cosine("weight", "male").mean, abs=0.03)
    assert infer([], Predicate("male")(al), lexicon=people).probability == pytest.approx(0.49, abs=0.03)


def test_other_words_keep_their_prior(animals):
    premises = ["Most wugs blick.", "Zed is a wug.", "Tom is a cat."]
    with_table, without = (infer(premises, "Zed blicks.", lexicon=own) for own in (animals, None))
    assert with_table.probability == pytest.approx(without.probability, abs=0.02)


def test_sentences_that_the_table_cannot_serve(people):
    with pytest.warns(ConstrualWarning, match="No sentence uses a learnt word"):
        infer("Al is big.", "Al is a man.", lexicon=people)
    with pytest.raises(InputError, match="has no degrees"):
        infer("Al is more male than Bo.", "Al is heavy.", lexicon=people)
    with pytest.raises(InputError, match="such as 'finite'"):
        infer([], "Al is male.", "bernardy2018", lexicon=people)
    bare = PEOPLE.rename(columns={"weight (lb)": "mass"})
    with pytest.raises(InputError, match="what unit 'mass' is in"):
        infer("Al weighs 190 lb.", "Al is male.", lexicon=learn(bare, words={"mass": "heavy"}))
    named = learn(bare, words={"mass": "heavy", "male": "man"}, units={"mass": "lb"})
    assert infer("Al weighs 190 lb.", "Al is a man.", lexicon=named).probability > 0.9


def test_one_label_in_two_columns():
    table = {"hair": ["red", "dark"] * 4, "eyes": ["dark", "dark", "blue", "blue"] * 2}
    meanings = learn(table)
    with pytest.raises(InputError, match="could be 'eyes=dark' or 'hair=dark'"):
        infer([], "Al is dark.", lexicon=meanings)
    assert meanings.cosine("hair=dark", "red").mean == pytest.approx(-1)
    assert infer("Al is red.", "Al is blue.", lexicon=meanings).probability == pytest.approx(0.5, abs=0.03)


def test_columns_that_say_nothing_are_left_out_with_a_note(people):
    table = PEOPLE.assign(ID=range(8), name=list("abcdefgh"), planet="Earth", blank=None)
    with pytest.warns(ConstrualWarning, match="was left out"):
        meanings = learn(table)
    assert len(meanings.notes) == 4
    pd.testing.assert_frame_equal(meanings.predict(table), people.predict(PEOPLE))
    with pytest.warns(
        ConstrualWarning, match=r"row 0, column 'sex': 'mael' is a class of one\. Did you mean 'male'"
    ):
        learn(PEOPLE.assign(sex=["mael", *PEOPLE["sex"][1:]]))


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (PEOPLE, {"target": "sx"}, "Did you mean 'sex'"),
        (PEOPLE, {"words": {"wieght": "heavy"}}, "Did you mean 'weight'"),
        (PEOPLE, {"units": {"male": "lb"}}, "no unit"),
        (PEOPLE, {"target": "sex", "ignore": "Sex"}, "both wanted and ignored"),
        (PEOPLE.assign(sex="male"), {"target": "sex"}, "cannot be predicted"),
        (PEOPLE.assign(age=[1, 2, 3, "4o", 5, 6, 7, 8]), {}, "row 3, column 'age': '4o' is not a number"),
        (PEOPLE.assign(age=[f"{n} years" for n in range(8)]), {}, "Put a unit in the header"),
        (PEOPLE.assign(age=[np.inf, *range(7)]), {}, "row 0, column 'age': inf is not a finite"),
        (PEOPLE.assign(name=[*"abcdefg", "Total"]), {}, "row 7, column 'name': 'Total' looks like a summary"),
        (PEOPLE[:0], {}, "no rows"),
        (3, {}, "path or a DataFrame"),
    ],
)
def test_bad_tables(table, options, message):
    with pytest.raises(InputError, match=message):
        learn(table, **options)


def test_bad_individuals(animals):
    with pytest.raises(
        LabelError, match=r"row 1, column 'flies': 'yess' is not a known class\. Did you mean 'yes'"
    ):
        animals.predict({"flies": ["no", "yess"], "height": [1, 2]})
    with pytest.raises(InputError, match=r"unknown column 'fleis'\. Did you mean 'flies'"):
        animals.predict({"fleis": ["no"], "height": [1]})
    with pytest.raises(InputError, match="none of the learnt columns"):
        animals.predict({"zzz": [1]})
    with pytest.warns(ConstrualWarning, match="count as missing: 'flies'"):
        assert animals.predict({"height": [1e300]}).iloc[0].sum() == pytest.approx(1)


def test_limits():
    with pytest.raises(LimitError, match="classes; the limit is 100"):
        learn({"y": range(101)}, "y")
    with pytest.raises(LimitError, match="the limit is 200"):
        learn(pd.DataFrame(np.random.default_rng(0).random((5, 201))))
