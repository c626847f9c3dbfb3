"""The tables behind an answer."""

from collections.abc import Callable, Iterator, Mapping

from construal.display.shown import Shown
from construal.display.tables import Cell, Table
from construal.errors import LabelError, LimitError
from construal.rsa.results import Labelled
from construal.spelling import suggestion


class Explanation(Mapping[str, Labelled], Shown):
    """Tables by title, from the truth table up to the answer. Each is computed when it is looked at."""

    def __init__(self, builders: dict[str, Callable[[], Labelled]]) -> None:
        self._builders = builders

    def __getitem__(self, title: str) -> Labelled:
        if title not in self:
            raise LabelError(f"There is no table {title!r}. {suggestion(title, self._builders)}")
        return self._builders[title]()

    def __contains__(self, title: object) -> bool:
        return isinstance(title, str) and title in self._builders

    def __iter__(self) -> Iterator[str]:
        return iter(self._builders)

    def __len__(self) -> int:
        return len(self._builders)

    def __repr__(self) -> str:
        return "\n\n".join(map(self._text, self))

    def _tables(self, whole: bool) -> list[Table]:
        return [table for title in self for table in self._tables_of(title, whole)]

    def _tables_of(self, title: str, whole: bool) -> list[Table]:
        try:
            return self[title]._tables(whole)
        except LimitError as error:
            return [Table(title, ["not shown"], [[Cell(str(error))]])]

    def _text(self, title: str) -> str:
        try:
            return repr(self[title])
        except LimitError as error:
            return f"{title} is not shown. {error}"
