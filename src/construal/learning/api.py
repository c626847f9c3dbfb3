"""`learn`."""

import warnings
from collections.abc import Callable, Iterable, Mapping

import numpy as np

from construal.arguments import checked_seed, dictionary
from construal.english import load_lexicon
from construal.errors import ConstrualWarning, InputError
from construal.inference.preparation import Path
from construal.learning.columns import columns_of, evidence, find_column
from construal.learning.gibbs import posterior
from construal.learning.headers import merge_header_rows
from construal.learning.meanings import Meanings
from construal.learning.vocabulary import Vocabulary
from construal.records import Source, read_records
from construal.sampling.estimate import Progress, validate_progress_callback


def learn(
    table: Source,
    target: str | None = None,
    *,
    categorical: str | Iterable[str] = (),
    ignore: str | Iterable[str] = (),
    words: Mapping[str, str] | None = None,
    units: Mapping[str, str] | None = None,
    lexicon: Path | None = None,
    seed: int = 0,
    progress: Callable[[Progress], None] | None = None,
) -> Meanings:
    """Learn a word for each numeric column and each class in a table of individuals. See docs/learn.md.

    Args:
        table: A file's path or a DataFrame, with a row for each individual. Cells may be missing.
        target: The column that `predict` gives by default. Its values are classes, even if they are numbers.
        categorical: Other columns whose values are classes, whatever they look like.
        ignore: Columns to leave out.
        words: The English word for a column or a class, where that is not its name.
        units: A numeric column's unit, where its header does not give one, as "weight (lb)" does.
        lexicon: A TOML file that adds to the built-in lexicon.
        seed: The same seed gives the same meanings.
        progress: Called now and then with a `Progress`.
    """
    words, units = dictionary(words, "words"), dictionary(units, "units")
    rng, report = np.random.default_rng(checked_seed(seed)), validate_progress_callback(progress)
    wanted, unwanted = (
        [str(own)] if isinstance(own, str) or not isinstance(own, Iterable) else list(map(str, own))
        for own in (categorical, ignore)
    )
    wanted += [] if target is None else [str(target)]
    records = merge_header_rows(read_records(table, [*wanted, *unwanted]))
    wanted, unwanted = (
        [find_column(records, n) or records.require(n) for n in own] for own in (wanted, unwanted)
    )
    for name in set(wanted) & set(unwanted):
        raise InputError(f"The column {name!r} is both wanted and ignored.")
    target, notes = None if target is None else wanted[-1], list(records.notes)
    classes, measures = columns_of(records, wanted, unwanted, target, notes)
    vocabulary = Vocabulary([*classes, *measures], load_lexicon(lexicon), words, units)
    used = {entry.column.name: entry.column.name for entry in vocabulary.entries}
    draws = posterior(
        evidence(records, classes, measures, used),
        [column.width for column in classes],
        rng,
        lambda done: report(Progress("Learning", done)),
    )
    for note in notes:
        warnings.warn(note, ConstrualWarning, stacklevel=2)
    unused = [name for name in records.names if name not in used]
    return Meanings(classes, measures, draws, vocabulary, target, unused, notes)
