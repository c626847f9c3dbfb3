"""Why the pragmatic listener differs from the literal one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from construal.interpretation.agents import labels
from construal.interpretation.listening import Hearing
from construal.interpretation.tally import MASS

SILENCE = "silence"
_SHOWN = 5
_NOTICEABLE = 0.95


class Option(NamedTuple):
    sentence: str
    informativity: float
    """Minus the log of its chance of being true, under the meanings that the listener infers."""
    cost: float
    relevant: bool
    """False if it was left out, for answering the question just as the utterance does."""


class Situation(NamedTuple):
    """The worlds in which the same options are true, and the speaker has the same favourite."""

    true: tuple[str, ...]
    """The alternatives that are, besides the utterance."""
    literal: float
    pragmatic: float
    speaker: dict[str, float]
    """What she says there, the likeliest first."""


@dataclass(frozen=True)
class Explanation:
    options: tuple[Option, ...]
    """The utterance, its alternatives, and silence."""
    situations: tuple[Situation, ...]
    """Those in which the utterance is true, from the greatest loser of probability to the greatest gainer."""

    def __str__(self) -> str:
        width = max(len(option.sentence) for option in self.options)
        lines = [f"{'The speaker could say':{width + 3}}  informativity  cost"]
        width = max(width, len(lines[0]) - 24)
        for sentence, informativity, cost, relevant in self.options:
            remark = "" if relevant else "  (no better an answer to the question)"
            lines.append(f"   {sentence:{width}}  {informativity:13.2f}  {cost:4.2f}{remark}")
        losers = [one for one in self.situations if one.pragmatic < _NOTICEABLE * one.literal]
        lines.append("The worlds that lost probability" if losers else "No worlds lost much probability.")
        for true, literal, pragmatic, speaker in losers[:_SHOWN]:
            also = (
                f"{' and '.join(map(_quoted, true))} {'is' if len(true) == 1 else 'are'} true too"
                if true
                else "no alternative is true"
            )
            choices = ", ".join(f"{_quoted(option)} {p:.2f}" for option, p in speaker.items() if p >= 0.005)
            lines += [f"   {literal:.3f} → {pragmatic:.3f}, where {also}", f"      She would say {choices}"]
        if len(losers) > _SHOWN:
            lines.append("   and others, which lost less")
        return "\n".join(lines)


def _quoted(option: str) -> str:
    return "nothing" if option == SILENCE else f"“{option}”"


def explain(hearing: Hearing, sentences: Sequence[str], costs: Sequence[float]) -> Explanation:
    names, agents, prior = [*sentences, SILENCE], hearing.agents, hearing.worlds.sums[MASS, 0]
    literal, pragmatic, choices = hearing.literal.masses, hearing.pragmatic.masses, agents.choices()
    inferred = np.bincount(agents.latents, pragmatic) / np.bincount(agents.latents, prior)
    with np.errstate(divide="ignore"):
        surprisals = abs(np.log(agents.truth @ (prior * inferred[agents.latents])))
    options = map(Option, names, surprisals.tolist(), costs, agents.relevant.tolist(), strict=True)

    true = agents.truth[:-1] > 0.5
    groups = labels(np.vstack([true, choices.argmax(axis=0)]))
    situations = []
    for group in np.unique(groups[literal > 0]):
        some = np.flatnonzero((groups == group) & (literal > 0))
        says = choices[:, some] @ literal[some] / literal[some].sum()
        situations.append(
            Situation(
                tuple(name for name, holds in zip(names[1:], true[1:, some[0]], strict=False) if holds),
                float(literal[some].sum()),
                float(pragmatic[some].sum()),
                {names[place]: float(says[place]) for place in np.argsort(-says) if says[place] > 0},
            )
        )
    return Explanation(tuple(options), tuple(sorted(situations, key=lambda one: one.pragmatic - one.literal)))
