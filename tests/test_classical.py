"""The conventions of logic exercises, through both `prove` and `infer`."""

import pytest

import construal

pytestmark = pytest.mark.filterwarnings("ignore::construal.ConstrualWarning")

CASES = [
    ("Each blicket is not red. Max is a blicket.", "Max is red.", "contradicted"),
    ("Blickets are daxes. Daxes are not small. Max is a blicket.", "Max is not small.", "entailed"),
    ("Every blicket is red.", "Some blicket is red.", "open"),
    ("A dog barks. Rex is a dog.", "Rex barks.", "entailed"),
    ("A dog is in the garden. Rex is a dog.", "Rex is in the garden.", "open"),
    ("Red things are round. The ball is not round.", "The ball is red.", "contradicted"),
    ("All red, big people are kind. Bob is red and big.", "Bob is kind.", "entailed"),
    ("Big, red dogs bark. Rex is a dog. Rex is big. Rex is red.", "Rex barks.", "entailed"),
    (
        "Red people are round. If someone is cold then they are smart. Bob is cold.",
        "Bob is smart.",
        "entailed",
    ),
    ("If something follows the fox then it is red. The owl follows the fox.", "The owl is red.", "entailed"),
    ("If something follows the fox then it is red. The owl follows the fox.", "The fox is red.", "open"),
    ("If the fox follows something then it is red. The fox follows the owl.", "The owl is red.", "open"),
    ("If someone helps the fox then the fox helps them. Al helps the fox.", "The fox helps Al.", "entailed"),
    ("The fox is red. The owl is red.", "At least two things are red.", "entailed"),
    ("The fox is red. The owl is red.", "The fox is the owl.", "contradicted"),
    ("The thief is tall. Ann is tall.", "Ann is the thief.", "open"),
    ("The cook or the maid is the thief. The cook is not the thief.", "The maid is the thief.", "entailed"),
    ("Rex is large. Rex is small.", "Rex is big.", "open"),
    ("Ann is tall. Bob is taller than Ann.", "Bob is short.", "contradicted"),
    ("Ann is immortal.", "Ann is mortal.", "contradicted"),
    ("Most birds fly. Tweety is a bird.", "Tweety flies.", "open"),
]


@pytest.mark.parametrize(("premises", "question", "expected"), CASES)
def test_verdict(premises, question, expected):
    assert construal.prove(premises, question, "classical").verdict == expected
    assert construal.infer(premises, question, "classical", tolerance=0.1).verdict == expected


def test_they_in_a_conditional_is_its_subject_under_the_default_theory():
    premises = "Red people are round. If someone is cold then they are smart. Bob is cold."
    assert construal.prove(premises, "Bob is smart.").verdict == "entailed"


@pytest.mark.parametrize("premises", ["A dog barks. Rex is a dog.", "Dogs bark. Rex is a dog."])
def test_default_theory_keeps_exceptions(premises):
    assert construal.prove(premises, "Rex barks.").verdict == "open"


def test_rule_about_a_named_individual_needs_no_population():
    premises = [
        "If something follows the fox then the fox is big.",
        "If something is big then it follows the owl.",
        "If something follows the owl and it is red then it follows the fox.",
        "The owl is red.",
    ]
    answer = construal.infer(premises, "The fox is big.", "classical", tolerance=0.02)
    assert (answer.verdict, answer.population) == ("open", None)
    assert 0.5 < answer.probability < 0.95
