"""Measures in real units."""

import pytest

from construal import ConflictError, ParseError, distribution, infer

HEIGHTS = {
    "cm": ("190.5 cm", "152.4 cm", "177.8 centimetres"),
    "m": ("1.905 m", "1.524 metres", "1.778m"),
    "inches": ("75 inches", "60 inches", "70 inches"),
    "mixed": ("6 feet 3 inches", "5 ft", "5'10\""),
}


def learnt(tall, short, between):
    premises = [f"Ann is {tall} tall.", "Ann is tall.", f"Bo is {short} tall.", "Bo is not tall."]
    return infer([*premises, f"Cy is {between} tall."], ["Cy is tall.", f"Di is over {between} tall."])


@pytest.mark.parametrize("unit", HEIGHTS)
def test_the_unit_never_changes_an_answer(unit):
    expected, answers = learnt(*HEIGHTS["cm"]), learnt(*HEIGHTS[unit])
    assert [a.probability for a in answers] == pytest.approx([a.probability for a in expected], abs=1e-6)
    # The threshold is nearly uniform between the two known heights.
    assert answers[0].probability == pytest.approx(2 / 3, abs=0.03)


def test_nor_does_the_zero_of_a_temperature():
    def warmer(first, second):
        return infer([f"Rome is {first}.", f"Oslo is colder than {second}."], "Oslo is warmer than Rome.")

    celsius, fahrenheit = warmer("10 °C", "20 degrees Celsius"), warmer("50 °F", "68 degrees Fahrenheit")
    assert celsius.probability == pytest.approx(fahrenheit.probability, abs=1e-6)


def test_equalities_are_substituted_along_a_chain():
    premises = ["Ann is 3 cm taller than Bob.", "Bob is 2 inches taller than Cy.", "Cy is 1.6 m tall."]
    questions = ["Ann is 168.08 cm tall.", "Ann is 168.09 cm tall.", "Ann is taller than Di."]
    exact, near, unknown = infer(premises, questions)
    assert (exact.verdict, near.verdict, unknown.verdict) == ("entailed", "contradicted", "open")
    assert unknown.standard_error <= 0.005


def test_a_difference_alone_is_evidence_of_being_tall():
    ann, bob = infer("Ann is 10 cm taller than Bob.", ["Ann is tall.", "Bob is tall."])
    assert ann.probability > 0.53
    assert ann.probability + bob.probability == pytest.approx(1, abs=0.02)


def test_an_equality_under_a_disjunction_still_has_worlds():
    answer = infer("Ann is 170 cm tall or 190 cm tall.", "Ann is over 180 cm tall.")
    assert answer.probability == pytest.approx(0.5, abs=0.03)


def test_measures_can_conflict_by_a_hair():
    with pytest.raises(ConflictError):
        infer(["Ann is 6 feet tall.", "Ann is 182.9 cm tall."], "Ann is tall.")


def test_a_unit_that_pint_lacks_is_its_own():
    assert (
        infer(
            ["Ax is faster than 500 MIPS.", "Bx is slower than 400 MIPS."], "Ax is faster than Bx."
        ).probability
        == 1
    )


def test_a_pound_is_money_where_it_is_a_price():
    with pytest.raises(ParseError, match="do not convert"):
        infer(["The book costs 5 pounds.", "The pen costs 2 kg."], "The book is expensive.")
    assert (
        infer(
            ["The book costs 5 pounds.", "The pen costs £3."], "The pen is cheaper than the book."
        ).probability
        == 1
    )


def test_a_stated_class_comes_before_one_that_is_listed_earlier(tmp_path):
    (path := tmp_path / "classes.toml").write_text(
        '[scales.height.classes]\nman = { mean = "178 cm", spread = "7 cm" }\n'
        'baby = { mean = "0.6 m", spread = "5 cm" }'
    )
    for premises, who in ("Bob is a man. Al is a baby.", "Al"), ("Bob is a man.", "the baby"):
        height = distribution(premises, f"How tall is {who}?", lexicon=path)
        assert (height.mean, height.standard_deviation) == pytest.approx((0.6, 0.05), abs=0.005)
        answer = infer(premises, f"Is {who} over 65 cm tall?", lexicon=path)
        assert answer.probability == pytest.approx(0.1587, abs=0.015)
