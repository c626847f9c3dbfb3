"""Every error and warning that a user can cause."""

from collections.abc import Sequence


class ConstrualError(Exception):
    """The root of every error that a user can cause."""


class ConstrualWarning(UserWarning):
    """Input that can be used, but is probably not what was meant."""


class InputError(ConstrualError):
    """A setting, file or term that cannot be used."""


class LimitError(InputError):
    """Input beyond one of the limits in `construal.limits`."""


class LabelError(InputError, KeyError):
    """A value that a variable does not have."""

    __str__ = Exception.__str__


class UndefinedError(InputError):
    """A question about an agent in a situation where it has no options, such as hearing a falsehood."""


class ParseError(InputError):
    """A sentence outside the grammar. The message marks `position` with a caret."""

    def __init__(self, sentence: str, position: int, reason: str, expected: Sequence[str] = ()) -> None:
        super().__init__(sentence, position, reason, tuple(expected))
        self.sentence = sentence
        self.position = position
        self.reason = reason
        self.expected = tuple(expected)

    def __str__(self) -> str:
        lines = [f"Cannot parse this sentence: {self.reason}", f"  {self.sentence}"]
        lines.append(" " * (2 + self.position) + "^")
        if self.expected:
            lines.append(f"What could come here: {', '.join(self.expected)}.")
        return "\n".join(lines)


class NoWorldError(ConstrualError):
    """No world was found that makes the premises true. Only `ConflictError` says that none exists."""


class ConflictError(NoWorldError):
    """The premises provably cannot all be true. `premises` maps the culprits' positions, from 1, to text."""

    def __init__(self, premises: dict[int, str], hint: str = "", heading: str = "") -> None:
        super().__init__(premises, hint, heading)
        self.premises = premises
        self.hint = hint
        self.heading = heading

    def __str__(self) -> str:
        several = len(self.premises) > 1
        lines = [
            self.heading or ("These premises conflict:" if several else "This premise conflicts with itself:")
        ]
        lines += [f"  {number}. {text}" for number, text in self.premises.items()]
        return "\n".join([*lines, self.hint] if self.hint else lines)
