"""The digits and notes with which a distribution is shown."""

import pytest

import construal


@pytest.mark.parametrize("weight", ["1234", "0.00012", "12345678.25"])
def test_a_constant_keeps_its_digits(weight):
    posterior = construal.distribution(f"Al weighs {weight} kg.", "How heavy is Al?")
    assert posterior.format_value(posterior.mean) == weight
    assert float(str(posterior).rpartition(" and ")[2]) == float(weight)
    assert "e+" not in posterior.to_bars()


def test_a_narrow_interval_has_distinct_bounds():
    premises = ["Al weighs more than 1234 kg.", "Al weighs less than 1235 kg."]
    posterior = construal.distribution(premises, "How heavy is Al?")
    low, high = (float(posterior.format_value(bound)) for bound in posterior.interval())
    assert 1234 <= low < 1234.2 < 1234.8 < high <= 1235


def test_a_typo_warning_is_also_a_note():
    with pytest.warns(construal.ConstrualWarning, match="Albert"):
        posterior = construal.distribution("Albert is tall.", "How tall is Albret?")
    assert "Did you mean “Albert”?" in posterior.notes[0]
