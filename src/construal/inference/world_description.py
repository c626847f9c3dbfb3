"""A finite model in English: its domain, then its properties, relations and scales."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

from construal.english import Glossary
from construal.english.glossary import Gloss, inflect_comparative, inflect_name, inflect_unit
from construal.inference.referents import Identities
from construal.logic import terms as t
from construal.logic.rewrite import find, is_sign, words
from construal.proof.encoding import Member, Row
from construal.proof.fragment import replace_entity
from construal.proof.model import Model


def describe_world(
    model: Model,
    formulas: Sequence[t.Formula],
    conclusion: t.Formula,
    identities: Identities,
    glossary: Glossary,
) -> tuple[str, ...]:
    """Sentences that give the value in `model` of everything that `formulas` depend on.

    Args:
        model: The finite model to describe.
        formulas: The formulas that it satisfies.
        conclusion: The falsified formula. Negative facts about its words are stated explicitly.
        identities: The individuals that each referent may denote.
        glossary: The English phrases for the words.
    """
    writer = _WorldWriter(model, formulas, conclusion, glossary)
    facts = [
        writer.describe_domain(),
        *writer.describe_identities(identities),
        *writer.describe_properties(),
        *writer.describe_relations(),
        *writer.describe_scales(),
    ]
    return tuple(f"{fact[0].upper()}{fact[1:]}." for fact in facts)


class _WorldWriter:
    def __init__(
        self, model: Model, formulas: Sequence[t.Formula], conclusion: t.Formula, glossary: Glossary
    ) -> None:
        self._model, self._formulas, self._glossary = model, formulas, glossary
        self._queried_words = set(words(conclusion))
        self._names: dict[Row, str] = {row: row.name for row in model.sizes if not isinstance(row, int)}
        self._groups: dict[Row, str] = {}
        for number, kind in enumerate((row for row in model.sizes if isinstance(row, int)), 1):
            self._names[kind] = f"individual {number}"
            if model.sizes[kind] > 1:
                self._names[kind] = f"each of group {number}"
                self._groups[kind] = f"group {number} ({model.sizes[kind]:,} individuals)"

        self._properties: dict[t.Formula, Gloss] = {}
        """The comparisons that have an English phrase, with the placeholder as their subject."""
        self._subjects: dict[t.Formula, set[t.Entity]] = defaultdict(set)
        self._comparisons: list[t.Formula] = []
        """The other comparisons of degrees."""
        for atom in find(t.Formula, *formulas):
            if isinstance(atom, t.Greater | t.Equal) and (degrees := _get_degrees(atom)):
                generic = replace_entity(atom, degrees[0].of, glossary.placeholder)
                default = Gloss("", "be", degrees[0].word.replace("_", " ")) if is_sign(atom) else None
                if gloss := glossary.properties.get(generic, default):
                    self._properties[generic] = gloss
                    self._subjects[generic].add(degrees[0].of)
                else:
                    self._comparisons.append(atom)

    def _get_subject(self, row: Row) -> str:
        return inflect_name(self._names[row], "subject")

    def _get_object(self, row: Row) -> str:
        return inflect_name(self._names[row], "object")

    def describe_domain(self) -> str:
        members = [self._groups.get(row) or self._get_object(row) for row in self._names]
        is_singular = len(members) == 1 and not self._groups
        return f"there {'is' if is_singular else 'are'} only {_join_phrases(members)}"

    def describe_identities(self, identities: Identities) -> Iterator[str]:
        for referent, options in identities.options.items():
            for condition, individual in options[1:]:
                if self._model.is_true(condition, {}):
                    yield f"{inflect_name(referent.name, 'subject')} is {self._get_object(individual)}"

    def describe_properties(self) -> Iterator[str]:
        """Negative facts that concern neither a mentioned name nor the conclusion are summarized."""
        summarized: dict[t.Formula, None] = {}
        instantiated = set()
        nouns_first = sorted(self._properties, key=lambda term: not self._glossary.is_noun(words(term)[0]))
        for row in self._names:
            subject, phrases = self._get_subject(row), []
            for generic in nouns_first:
                if row not in self._subjects[generic] and not any(
                    entity.free for entity in self._subjects[generic]
                ):
                    continue
                if holds := self._model.is_true(generic, {self._glossary.placeholder: Member(row)}):
                    instantiated.add(generic)
                if holds or row in self._subjects[generic] or words(generic)[0] in self._queried_words:
                    phrases.append(self._properties[generic].conjugate_verb(subject, holds))
                else:
                    summarized[generic] = None
            if phrases:
                yield f"{subject} {_join_phrases(phrases)}"
        for subject, has_instance in [("nothing else", True), ("nothing", False)]:
            selected = (term for term in summarized if (term in instantiated) == has_instance)
            if phrases := [self._properties[term].conjugate_verb(subject, True) for term in selected]:
                yield f"{subject} {_join_phrases(phrases, 'or')}"

    def describe_relations(self) -> Iterator[str]:
        """Every tuple that is related, and the unrelated ones that are named and not summarized."""
        atoms = find(t.Related, *self._formulas)
        is_quantified = any(atom.free for atom in atoms)
        facts = dict.fromkeys(self._model.iterate_tuples(), True)
        for atom in atoms:
            rows: tuple[t.Individual | int, ...] = tuple(
                term for term in atom.arguments if isinstance(term, t.Individual) and term in self._names
            )
            is_queried = not self._queried_words.isdisjoint(atom.roles)
            if len(rows) == len(atom.arguments) and (is_queried or not is_quantified):
                facts.setdefault((atom.word, rows), False)
        for (word, rows), holds in facts.items():
            subject = self._get_subject(rows[0])
            objects = [
                inflect_name(self._names[row], "reflexive" if row == rows[0] else "object")
                for row in rows[1:]
            ]
            if gloss := self._glossary.words.get((word, len(rows))):
                first, *rest = gloss.conjugate_verb(subject, holds).split("{}")
                yield f"{subject} {first}" + "".join(map("".join, zip(objects, rest, strict=True)))
            else:
                arguments = _join_phrases([subject, *objects])
                yield f"“{word}” {'holds' if holds else 'does not hold'} of {arguments}"
        if is_quantified:
            yield f"no {'other ' * any(facts.values())}relation that matters holds"

    def describe_scales(self) -> Iterator[str]:
        by_word: dict[str, list[t.Formula]] = defaultdict(list)
        for atom in self._comparisons:
            for word in dict.fromkeys(degree.word for degree in _get_degrees(atom)):
                by_word[word].append(atom)
        for word, atoms in by_word.items():
            entities = {degree.of for degree in find(t.Degree, *atoms) if degree.word == word}
            rows = [row for row in self._names if row in entities or any(term.free for term in entities)]
            if not rows:
                continue
            scale = f"on the scale of “{word.replace('_', ' ')}”"
            amount = next((term for term in find(t.Amount, *atoms) if term.degree.word == word), None)
            if amount:
                yield f"{scale}, {self._format_values(amount, rows, amount.unit)}"
            unmeasured = [atom for atom in atoms if not find(t.Amount, atom)]
            if not all(isinstance(side, t.Degree) for atom in unmeasured for side in atom.children):
                values = self._format_values(t.Degree(word, self._glossary.placeholder), rows, "")
                yield f"{scale}, in standard deviations above its threshold, {values}"
            elif not amount:
                yield from self._describe_order(word, scale, rows)

    def _format_values(self, number: t.Number, rows: Sequence[Row], unit: str) -> str:
        entity, phrases = find(t.Degree, number)[0].of, []
        for row in rows:
            value = float(self._model.evaluate(number, {entity: Member(row)}))
            gloss = Gloss("", "be", f"at {value:.12g} {inflect_unit(unit, value)}")
            subject = self._get_subject(row)
            phrases.append(f"{subject} {gloss.conjugate_verb(subject, True)}")
        return _join_phrases(phrases)

    def _describe_order(self, word: str, scale: str, rows: Sequence[Row]) -> Iterator[str]:
        get_degree, comparative = partial(self._model.get_degree, word), inflect_comparative(word)
        for upper, lower in pairwise(sorted(rows, key=get_degree, reverse=True)):
            if get_degree(upper) == get_degree(lower):
                relation = f"exactly as {word} as" if comparative else "level with"
            else:
                relation = f"{comparative} than" if comparative else "above"
            subject = self._get_subject(upper)
            predicate = Gloss("", "be", relation).conjugate_verb(subject, True)
            fact = f"{subject} {predicate} {self._get_object(lower)}"
            yield fact if comparative else f"{scale}, {fact}"


def _get_degrees(term: t.Term) -> list[t.Degree]:
    """The degrees in `term` that are outside every count, share and mean."""
    if isinstance(term, t.Degree):
        return [term]
    children = () if isinstance(term, t.Binder) else term.children
    return [degree for child in children for degree in _get_degrees(child)]


def _join_phrases(phrases: Sequence[str], conjunction: str = "and") -> str:
    return f" {conjunction} ".join([", ".join(phrases[:-1]), phrases[-1]] if len(phrases) > 1 else phrases)
