"""Wide tables, which have a column for each rated option or for each question."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from construal.arguments import dictionary
from construal.errors import InputError
from construal.records import Records


class WideLayout(NamedTuple):
    """The columns to stack, from the `ratings` or `choices` argument of `fit`."""

    argument: str
    labels: list[Any]
    columns: list[str]
    """One for each label."""

    @property
    def label_column(self) -> str:
        """The name of the stacked table's column of labels."""
        return f"(keys of {self.argument})"

    @property
    def value_column(self) -> str:
        """The name of the stacked table's column of ratings or choices."""
        return f"(values of {self.argument})"

    def stack_columns(self, table: Records) -> Records:
        """Return a table with a row for each of `columns` in each row of `table`."""
        labels = np.fromiter(self.labels, object)
        stacked = table.stack_columns(self.columns, self.value_column)
        return stacked.add_column(self.label_column, np.tile(labels, len(table)))


def parse_wide_layout(ratings: object, choices: object) -> WideLayout | None:
    arguments: Mapping[str, Any] = {"ratings": ratings, "choices": choices}
    layouts = []
    for argument, value in arguments.items():
        layout = WideLayout(argument, [], [])
        for label, names in dictionary(value, argument).items():
            for name in names if isinstance(names, list | tuple) else [names]:
                if str(name) in layout.columns:
                    raise InputError(f"{argument} names the column {name!r} twice.")
                layout.labels.append(label)
                layout.columns.append(str(name))
        layouts += [layout] if layout.columns else []
    if len(layouts) > 1:
        raise InputError("Pass either ratings or choices, not both.")
    return layouts[0] if layouts else None
