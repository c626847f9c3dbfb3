"""Names in messages: the nearest to a mistyped one, and lists."""

import difflib
from collections.abc import Collection, Iterator
from enum import IntEnum
from string import ascii_lowercase

_KEYBOARD_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_KEY_COORDINATES = {
    key: (row, column + row / 2) for row, keys in enumerate(_KEYBOARD_ROWS) for column, key in enumerate(keys)
}
_ADJACENT_KEYS = {
    key: {other for other, (y, x) in _KEY_COORDINATES.items() if abs(y - row) <= 1 and abs(x - column) <= 1}
    for key, (row, column) in _KEY_COORDINATES.items()
}


class Edit(IntEnum):
    """The kinds of typo, from the least to the most likely to relate two distinct words by coincidence."""

    TRANSPOSITION = 0
    REPETITION = 1
    OMISSION = 2
    ADJACENT_KEY = 3
    """An insertion or substitution of a neighbouring key on a QWERTY keyboard."""
    OTHER_KEY = 4


def generate_edits(typed: str) -> dict[str, Edit]:
    """The strings at Damerau-Levenshtein distance 1, each with the typo that turns it into `typed`."""
    edits: dict[str, Edit] = {}
    for intended, edit in _enumerate_edits(typed):
        if intended and intended != typed:
            edits[intended] = min(edit, edits.get(intended, edit))
    return edits


def _enumerate_edits(typed: str) -> Iterator[tuple[str, Edit]]:
    for index in range(len(typed) + 1):
        prefix, key, suffix = typed[:index], typed[index : index + 1], typed[index + 1 :]
        yield from ((prefix + letter + key + suffix, Edit.OMISSION) for letter in ascii_lowercase + "'")
        if not key:
            return
        adjacent_keys = _ADJACENT_KEYS.get(key, set())
        yield prefix + suffix[:1] + key + suffix[1:], Edit.TRANSPOSITION
        if key == suffix[:1]:
            yield prefix + suffix, Edit.REPETITION
        is_adjacent = not adjacent_keys.isdisjoint(prefix[-1:] + suffix[:1])
        yield prefix + suffix, Edit.ADJACENT_KEY if is_adjacent else Edit.OTHER_KEY
        for letter in ascii_lowercase:
            yield prefix + letter + suffix, Edit.ADJACENT_KEY if letter in adjacent_keys else Edit.OTHER_KEY


def nearest(wrong: object, known: Collection[object], cutoff: float = 0.6) -> list[object]:
    """The known name that is spelled most like this one, if any is close."""
    spelled = {str(label).casefold(): label for label in known}
    return [spelled[close] for close in difflib.get_close_matches(str(wrong).casefold(), spelled, 1, cutoff)]


def meant(word: str, known: Collection[str], cutoff: float) -> str | None:
    """The known word of which this one could be a slip: a close spelling, or its letters in another order."""
    shuffled = [other for other in known if len(word) > 2 and sorted(other) == sorted(word)]
    return next(iter(difflib.get_close_matches(word, known, 1, cutoff) or shuffled), None)


def suggestion(wrong: object, known: Collection[object]) -> str:
    if close := nearest(wrong, known):
        return f"Did you mean {close[0]!r}?"
    shown = [repr(label) for label in list(known)[:8]] + ["..."] * (len(known) > 8)
    return f"Choose from {', '.join(shown)}." if known else "There are none."


def listed(names: list[str]) -> str:
    shown = names if len(names) <= 8 else [*names[:6], f"{len(names) - 6} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))
