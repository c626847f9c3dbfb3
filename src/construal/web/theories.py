"""The theories that the page offers."""

from construal.worlds.theory import THEORIES

_UNSOUND_WARNING = (
    "The theory {name} is not logically sound: its “all” allows exceptions and its “some” needs more than "
    "one case, so a valid argument can score below 1."
)


def describe_theories() -> list[dict[str, str]]:
    """Return each theory's name and the warning shown while it is selected. The default is first."""
    return [
        {"name": name, "warning": "" if theory.first_order else _UNSOUND_WARNING.format(name=name)}
        for name, theory in THEORIES.items()
    ]
