"""Numbers, units and currencies as they are typed, and measures inside noun phrases."""

import pytest

from construal import ParseError, infer, learn
from construal.english import load_lexicon, read
from construal.english.unit_names import load_tables
from construal.english.units import unit_named


def read_form(sentence):
    return str(read([], [sentence], load_lexicon()).forms[0])


def parse_rows(table):
    return [[cell.strip() for cell in line.split("|")] for line in table.strip().splitlines()]


EQUAL_MEASURES = """
costs two hundred dollars | costs $200
costs one thousand two hundred and five euros | costs €1,205
costs half a million US dollars | costs USD 500000
costs two and a half million yen | costs ¥2500000
costs 2 U.S. dollars | costs 200 cents
costs 3 Swiss francs | costs 300 centimes
costs 3 euros and 50 cents | costs 3.50 EUR
costs 50p | costs £0.50
costs 3 Egyptian pounds | costs three Egyptian pounds
costs 3 gold coins | costs three gold coins
costs $2 per kg | costs 0.2 cents per gram
is £5 | costs 5 pounds
weighs 3 metric tons | weighs 3000 KG
weighs two point five kilos | weighs 2 1/2 kg
weighs 1 lb 8 oz | weighs a pound and a half
weighs 1/2 kg | weighs 500 g
is three and a half months old | is 3½ months old
is 2 decades old | is twenty years old
lasts half an hour | lasts 30 min
lasts three quarters of an hour | is 45 minutes long
lasts an hour and a half | lasts 1 hour 29 minutes and 60 seconds
is a quarter of a mile long | is 440 yards long
is 2 nautical miles long | is 3704 m long
is 1 light-year wide | is 9460730472580.8 km wide
is 70 in tall | is 5 ft. 10 in. tall
is 16 fluid ounces | is 1 pint
is 330 mL | is 0.33 L
is 9 square feet | is 1 sq. yd
is 2 m² | is 20000 square centimetres
is 60 miles per hour | is 60 Mph
is 36 km/h | is 10 metres a second
is minus forty degrees Celsius | is −40 °F
is 5 degrees below zero | is -5 °C
is ten below zero | is negative ten degrees
is 2 MB | is 2000 KB
is 2 mb | is 16 Mb
is 1 GiB | is 1024 mebibytes
is 8 Mbps | is 1 MB/s
is a 3 kg bag | weighs 3000 grams
is a 7-foot-tall man | is 84 inches tall
is a 1.5-metre rope | is 150 cm long
is a five-year-old | is 60 months old
is a two-and-a-half-hour film | lasts 150 minutes
is a $5 ticket | costs five dollars
ran 5 km | ran 5000 m
bought half a kilo of flour | bought 500 g of flour
paid Bob 5 dollars | paid Bob more than 499 cents
"""


@pytest.mark.parametrize(("premise", "conclusion"), parse_rows(EQUAL_MEASURES))
def test_a_measure_entails_its_conversion(premise, conclusion):
    assert "count" not in read_form(f"Zed {premise}.")
    assert infer(f"Zed {premise}.", f"Zed {conclusion}.").verdict == "entailed"


VERDICTS = """
Al is 20 °C. Bo is 10 °C hotter than Al. | Bo is 30 °C. | entailed
Al is 20 °C. Bo is 5 degrees colder than Al. | Bo is 59 °F. | entailed
Al is 20 °C. Bo is 5 °C cooler than Al. | Bo is hotter than Al. | contradicted
Al is −5 °C. | Al is below zero. | entailed
Al is 25 °C. | Al is above 80 °F. | contradicted
Al costs 50 cents. Bo costs 2 euros. | Al is cheaper than Bo. | entailed
Al is 500 MB big. Bo is 2 kB big. | Bo is bigger than Al. | contradicted
Al is 2 m. Bo is 3 m. | Bo is longer than Al. | entailed
Al lasts 2 hours. Bo lasts 90 minutes. | Bo is shorter than Al. | entailed
Al drank 2 litres of milk. | Al drank less than 1500 ml of milk. | contradicted
Al drank at most 2 litres of milk. | Al drank milk. | open
Al lasted two and a half hours. | Al lasted longer than 2 hours. | entailed
Al holds 750 ml. | Al holds more than half a litre. | entailed
Al earns 20 dollars an hour. | Al earns more than $15 per hour. | entailed
Al holds a cup of tea. | Al holds a cup. | entailed
Al is a bit taller than Bo. | Al is much taller than Bo. | contradicted
Al has two feet. | Al has a foot. | entailed
Al weighs 3 babies. | Al weighs a baby. | entailed
Al has two dollar bills. | Al has two bills. | entailed
Al knows C#. | Al knows C. | open
Al knows C++. Al does not know C. | Al knows C++. | entailed
Car #2 is red. | Car 2 is red. | entailed
"""


@pytest.mark.parametrize(("premises", "conclusion", "expected"), parse_rows(VERDICTS))
def test_verdicts(premises, conclusion, expected):
    assert infer(premises, conclusion).verdict == expected


PARSE_ERRORS = """
Al costs 5 dollars in Rome. | whole predicate
Al costs 5 US dollars. Bo costs 5 Canadian dollars. | do not convert
Al costs 50 pence. Bo costs 2 euros. | do not convert
Al is 5 ML big. Bo is 5 ml big. | do not convert
Al is 5 °C. Bo is 5 °F. Cy is 5 degrees. | do not convert
Al weighs 3 kg 5 kg. | not a subdivision
2 kg of rice costs $5. | whole predicate
Al is minus twelve. | needs a unit
Al is #2. | cannot come here
"""


@pytest.mark.parametrize(("premises", "message"), parse_rows(PARSE_ERRORS))
def test_an_unreadable_measure_raises_a_parse_error(premises, message):
    with pytest.raises(ParseError, match=message):
        infer(premises, "Al sings.")


def test_pint_defines_every_listed_unit():
    tables = load_tables()
    names = [*tables.lists["names"], *tables.lists["symbols"], *tables.lists["prefixable"]]
    names += [alias for alias, name in tables.pint_names.items() if name not in tables.lists["unconverted"]]
    si_bases = {"meter", "second", "kilogram", "kelvin", "ampere", "candela", "radian", "bit"}
    assert [name for name in names if unit_named(name).base.split()[0].split("^")[0] not in si_bases] == []


def test_learn_converts_data_sizes(tmp_path):
    rows = [f"{size},photo" for size in (1, 2, 3, 4)] + [f"{size},video" for size in (400, 500, 600, 700)]
    (training_path := tmp_path / "mb.csv").write_text("\n".join(["size (MB),kind", *rows]))
    (kilobyte_path := tmp_path / "kb.csv").write_text("size (KB)\n2000\n")
    (megabyte_path := tmp_path / "expected.csv").write_text("size (MB)\n2\n")
    meanings = learn(training_path, "kind")
    expected = meanings.predict(megabyte_path)
    assert meanings.predict(kilobyte_path).to_numpy() == pytest.approx(expected.to_numpy())
