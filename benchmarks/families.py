"""Arguments of any size. Each family maps a premise count to premises and a question."""

from itertools import combinations, permutations
from random import Random


def chain(links):
    return [f"Every w{i}k is a w{i + 1}k." for i in range(links)]


def table(facts):
    """Random facts on twice as many names as words, less the first."""
    words, coin = round((facts / 2) ** 0.5), Random(0)
    cells = (divmod(cell, words) for cell in range(1, facts + 1))
    return [f"P{name} is {coin.choice(['a', 'not a'])} w{word}k." for name, word in cells], "P0 is a w0k."


def names_for(premises):
    """30 for 200 premises."""
    return range(max(7, premises * 3 // 20))


def likings(facts):
    coin = Random(0)
    pairs = coin.sample([pair for pair in permutations(names_for(facts), 2) if pair != (0, 1)], facts)
    return [f"P{a} {coin.choice(['likes', 'does not like'])} P{b}." for a, b in pairs], "P0 likes P1."


def partial_order(facts):
    pairs = Random(0).sample(list(combinations(names_for(facts), 2)), facts)
    return [f"P{a} is taller than P{b}." for a, b in pairs], "P3 is tall."


def heights(people):
    coin = Random(0)
    measured = [f"P{i} is {coin.randint(150, 199)} cm tall." for i in range(people - 2)]
    return [*measured, "Al is 200 cm tall.", "Al is tall."], "P0 is tall."


def classroom(premises):
    coin, students = Random(0), range(premises // 2)
    results = [f"P{i} {coin.choice(['passed', 'passed', 'did not pass'])}." for i in students[1:]]
    return [*(f"P{i} is a student." for i in students), *results, "Most students passed."], "P0 passed."


def network(premises):
    """Half are facts about names, and half link two words by a quantifier."""
    coin, words, half = Random(0), range(premises // 2), premises // 2
    cells = coin.sample([(name, word) for name in names_for(premises) for word in words[1:]], half)
    facts = [f"P{name} is {coin.choice(['a', 'a', 'not a'])} w{word}k." for name, word in cells]
    pairs = coin.sample(list(combinations(words, 2)), half)
    links = [f"{coin.choice(['Most', 'Some', 'Many', 'Few'])} w{a}ks are w{b}ks." for a, b in pairs]
    return [*facts, *links], "P0 is a w0k."


def each(template, *facts, ask):
    """A premise for each i, where j is i + 1."""
    return lambda size: (
        [*(template.format(i=i, j=i + 1, share=10 + i * 7 % 80) for i in range(size)), *facts],
        ask,
    )


FAMILIES = {
    "Facts about names": lambda n: (
        [f"P{i} {'sings' if i % 4 else 'does not sing'}." for i in range(n)],
        "Ed sings.",
    ),
    "A table of facts": table,
    "Who likes whom, among up to 30 names": likings,
    "A chain of comparatives": each("P{i} is taller than P{j}.", ask="P5 is tall."),
    "A partial order of up to 30 names": partial_order,
    "Heights in centimetres": heights,
    "A chain of *if*": each("If P{i} sings, P{j} sings.", ask="P9 sings."),
    "A class, its results and *most*": classroom,
    "Unrelated premises": each("Most a{i}ks are b{i}ks.", "Al is a a0k.", ask="Al is a b0k."),
    "*Most* of one noun": each("Most birds are w{i}ks.", "Al is a bird.", ask="Al is a w0k."),
    "Percentages of one noun": each("{share}% of the birds are w{i}ks.", "Al is a bird.", ask="Al is a w0k."),
    "Kinds of one noun": each("Every w{i}k is an animal.", "Al is an animal.", ask="Al is a w0k."),
    "A chain of *most*": each("Most w{i}ks are w{j}ks.", "Al is a w0k.", ask="Al is a w2k."),
    "A chain of *usually*": each("W{i}ks are usually w{j}ks.", "Al is a w0k.", ask="Al is a w2k."),
    "A chain of *no*": each("No w{i}k is a w{j}k.", "Al is not a w1k.", ask="Al is a w0k."),
    "A chain of *every*, entailed": lambda n: ([*chain(n), "Rex is a w0k."], f"Rex is a w{n}k."),
    "A chain of *every*, open": lambda n: ([*chain(n), "Rex is a w4k."], "Rex is a w3k."),
    "Nested *every* and *a*": each(
        "Every w{i}k admires a w{j}k.", "Al is a w0k.", "Bo is a w1k.", ask="Al admires Bo."
    ),
    "Nested *most*": each(
        "Most w{i}ks admire most w{j}ks.", "Al is a w0k.", "Bo is a w1k.", ask="Al admires Bo."
    ),
    "A random network of facts and quantifiers": network,
}
