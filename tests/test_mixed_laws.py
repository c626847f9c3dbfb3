"""Conditionals about a name, beside general rules about the same words."""

import random

import construal
from construal.logic import Individual, Predicate, every


def test_conditional_about_a_name_respects_general_rules():
    premises = [
        "Al is nice.",
        "All nice things are big.",
        "All furry things are blue.",
        "All blue, furry things are quiet.",
        "All big, quiet things are furry.",
        "If Al is nice and Al is big then Al is quiet.",
    ]
    assert construal.infer(premises, "Al is blue.").verdict == "entailed"


def test_infer_and_prove_agree_on_random_rules():
    rng, al, verdicts = random.Random(0), Individual("Al"), []
    words = [Predicate(word) for word in ("red", "big", "kind", "round", "cold")]

    def generate_rule():
        first, second, third = (word if rng.random() < 0.8 else ~word for word in rng.sample(words, 3))
        condition = first & second if rng.random() < 0.5 else first
        return every(condition, third) if rng.random() < 0.7 else condition(al).implies(third(al))

    def get_verdict(function, *arguments):
        try:
            return function(*arguments).verdict
        except construal.ConflictError:
            return "conflict"

    for _ in range(60):
        problem = [words[0](al), *(generate_rule() for _ in range(7))], words[1](al), "classical"
        verdicts.append(get_verdict(construal.prove, *problem))
        assert get_verdict(construal.infer, *problem, 0.1) == verdicts[-1], "; ".join(map(str, problem[0]))
    assert set(verdicts) >= {"entailed", "contradicted", "open"}
