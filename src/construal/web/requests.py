"""What the page may ask for. No field can name a file or hold code."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from construal import limits

_Labels = Annotated[list[str], Field(min_length=1, max_length=limits.PLAYGROUND_LABELS)]


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Infer(_Request):
    """`premises` and `ask` are the lines as they were typed, so that errors can be marked in them."""

    premises: list[str] = Field([], max_length=limits.PREMISES)
    ask: list[str] = Field(max_length=limits.QUESTIONS)
    theory: str = "finite"
    explain: bool = False


class Interpret(Infer):
    """The last premise is the utterance."""

    alpha: float = 4


class Rsa(_Request):
    """Cells are the text as typed. Unless `graded`, truth values are rounded to 0 or 1."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    worlds: _Labels
    utterances: _Labels
    meaning: list[list[str]]
    prior: _Labels | None = None
    cost: _Labels | None = None
    graded: bool = True
    alpha: float = 1
    depth: int = Field(1, ge=1, le=limits.PLAYGROUND_DEPTH)


KINDS: dict[str, type[BaseModel]] = {"infer": Infer, "interpret": Interpret, "rsa": Rsa}
