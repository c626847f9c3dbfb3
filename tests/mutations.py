"""Random damage to files, tables and options. Each function takes a `random.Random`."""

import datetime
import json
import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd

NUMBERS = [
    *["0", "1", "-1", "2", "0.5", "-0", "1e308", "-1e308", "1e-320", "1e999", "1e15", "1e-15", "9" * 400],
    *["9" * 5000, "nan", "inf", "-inf", "1/0", "1/3", "9" * 400 + "/" + "9" * 400, "50%", "5" + "%" * 2000],
    *["1,5", "1,200", "1.200", "1_000", "0x10", "١٢", "0.²", "²", "1 000", "−3", "+.5", "1e", "$5", "3 kg"],
]
WORDS = [
    *["", " ", "NA", "None", "-", "?", "TRUE", "no", "x", "Total", "prior", "cost", "count", "n", "role"],
    *["rating", "world", "utterance", "L0", "S2", "L99999", "S" + "9" * 5000, "alpha", "lapse", "id", "a=b"],
    *[
        '"',
        '""',
        '"a\nb"',
        "a,b",
        "a;b",
        "\t",
        "\0",
        "\x1a",
        "\u2028",
        "\x85",
        "é",
        "ß",
        "😀",
        "[",
        "(",
        "()",
    ],
    *["x (kg)", "x (°C)", "x (1/0)", "x (**)", "weight (kg)", "#REF!", "=1+1", "2024-01-02", "w" * 140_000],
]
BYTES = [
    b"\0",
    b'"',
    b",",
    b";",
    b"\t",
    b"|",
    b"\n",
    b"\r",
    b"\r\n",
    b"\xff",
    b"\xef\xbb\xbf",
    b" ",
    b"{",
    b"}",
]
VALUES = [
    *[None, True, 0, -1, 3, 0.5, 10**400, 1e308, -1e308, 1e-320, math.nan, math.inf, "", "x", "\ud800", "\0"],
    *[[], [1], ["x"], [None], [[]], [0, 1], [math.nan, 1], {}, {"x": 1}],
]
OBJECTS = [
    *VALUES,
    *[
        b"x",
        1j,
        (1, 2),
        (),
        {1},
        {1: 2},
        {None: None},
        range(3),
        Decimal("1.5"),
        Decimal("NaN"),
        Fraction(1, 3),
    ],
    *[
        pd.NA,
        pd.NaT,
        pd.Timestamp(0),
        datetime.timedelta(1),
        np.float32(0.5),
        np.int8(1),
        np.True_,
        np.arange(2),
    ],
    *[pd.Series([1, 2]), pd.DataFrame(), object(), len, lambda: 1],
]
DTYPES = (
    "category",
    "string",
    "object",
    "float32",
    "float16",
    "Float64",
    "Int64",
    "uint8",
    "boolean",
    "complex",
)
DTYPES += "datetime64[ns]", "timedelta64[ns]", "Sparse[float]", "bytes", "longdouble"


def cell(random):
    return random.choice(random.choice([NUMBERS, WORDS]))


def damaged_bytes(data, random):
    start = random.randrange(len(data) + 1)
    end = start + random.choice([0, 1, 1, 5, 40])
    return random.choice(
        [
            data[:start] + random.choice(BYTES) + data[end:],
            data[:start] + random.choice(BYTES) + data[end:],
            data[:start] + data[end:],
            data[:start] + data[start:end] * 3 + data[end:],
            data[:start],
            data[:start] + random.randbytes(3) + data[end:],
            b"".join(random.choices([*BYTES, b"1", b"a"], k=random.choice([0, 2, 30]))),
        ]
    )


def damaged_table(text, random):
    """The bytes of a table with one to three faults."""
    rows = [line.split(",") for line in text.splitlines()]
    for _ in range(random.choice([1, 1, 2, 3])):
        row, other, new = random.choice(rows), random.choice(rows), cell(random)
        at = random.randrange(max(len(row), 1))
        place, numbers = slice(at, at + 1), random.choices(NUMBERS[:12], k=3)
        match random.randrange(13):
            case 0 | 1 | 2:
                row[place] = [new]
            case 3:
                row[place] = other[place]
            case 4:
                rows[0][place] = [new]
            case 5:
                row[place] = [] if random.random() < 0.5 else [new, *row[place]]
            case 6:
                rows.insert(random.randrange(len(rows) + 1), random.choice([[*other], [new], []]))
            case 7:
                rows = rows[: random.choice([1, 2, 2, 3])]
            case 8:
                for one in rows[1:]:
                    one[place] = [new]
            case 9:
                for one in rows[1:]:
                    one[place] = [random.choice(numbers)]
            case 10:
                for one in rows:
                    one[place] = one[place] * (0 if at % 2 else 2)
            case 11:
                rows = [[*rows[0], new], *([*one, random.choice(numbers)] for one in rows[1:])]
            case 12:
                rows = rows[1:] or rows
    data = "".join(f"{line}\n" for line in map(random.choice(",,;\t").join, rows)).encode()
    return damaged_bytes(data, random) if random.random() < 0.25 else data


def damaged_frame(frame, random):
    """A DataFrame, or the same as a dictionary or a list, with an odd cell, type, name or index."""
    frame, name, value = frame.copy(), random.choice(frame.columns), random.choice(OBJECTS)
    cells = frame[name].to_numpy(object, copy=True)
    match random.randrange(9):
        case 0 | 1 | 2:
            cells[random.randrange(len(cells))] = value
            frame[name] = pd.Series(cells, dtype=object)
        case 3:
            frame[name] = pd.Series([value] * len(cells), dtype=object)
        case 4 | 5:
            codes = pd.Series(pd.factorize(cells)[0] % 2) if frame[name].dtype.kind == "O" else frame[name]
            dtype = random.choice(DTYPES)
            frame[name] = (
                frame[name].astype(dtype, errors="ignore") if dtype in DTYPES[:3] else _as(codes, dtype)
            )
        case 6:
            frame = frame.rename(columns={name: random.choice([0, None, ("a", 1), "", *frame.columns])})
        case 7:
            indexed = frame.set_index(list(frame.columns[:2])), frame.set_index(name, drop=False)
            return random.choice([*indexed, frame.set_axis([0] * len(frame)), frame.T, frame[:1], frame[[]]])
        case 8:
            return random.choice(
                [value, frame[name], frame.to_numpy(), {name: value}, [value], frame.to_csv()]
            )
    if not frame.columns.is_unique:
        return frame
    return random.choice([frame, frame, {key: list(own) for key, own in frame.items()}])


def _as(numbers, dtype):
    whole = numbers.fillna(0).round().astype(int)
    return (whole > whole.median() if dtype == "boolean" else whole).astype(dtype)


def damaged_json(text, random):
    """The bytes of JSON Lines with a fault in a value, among the lines or in the bytes."""
    lines = list(map(json.loads, text.splitlines()))
    part = random.choice(lines)
    key = random.choice(list(part))
    while isinstance(inner := part[key], dict | list) and inner and random.random() < 0.6:
        part, key = inner, random.choice(list(inner) if isinstance(inner, dict) else range(len(inner)))
    match kind := random.randrange(8):
        case 0 | 1 | 2:
            part[key] = random.choice(VALUES)
        case 3:
            del part[key]
        case 4:
            lines.insert(random.randrange(len(lines) + 1), random.choice([*lines, random.choice(VALUES)]))
        case 5:
            lines = random.sample(lines, random.randrange(len(lines) + 1))
    data = "".join(f"{json.dumps(line)}\n" for line in lines).encode()
    return damaged_bytes(data, random) if kind > 5 else data
