"""Tables for papers. They need no package."""

import re
import unicodedata
from collections.abc import Iterable

from construal.display.tables import Table

_MATHEMATICS = {
    "±": r"\pm",
    "∧": r"\wedge",
    "∨": r"\vee",
    "¬": r"\neg",
    "∃": r"\exists",
    "∀": r"\forall",
    "∈": r"\in",
    "∅": r"\emptyset",
    "→": r"\rightarrow",
    "≥": r"\geq",
    "≤": r"\leq",
    "≠": r"\neq",
    "×": r"\times",
    "·": r"\cdot",
    "∞": r"\infty",
    "−": "-",
}
_ESCAPES = (
    {symbol: f"${command}$" for symbol, command in _MATHEMATICS.items()}
    | {special: f"\\{special}" for special in "#$%&_{}"}
    # At the start of a row, these would be read as options to the line break before it.
    | {option: f"{{{option}}}" for option in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
    }
)
_GREEK = re.compile(
    r"GREEK SMALL LETTER (?!OMICRON)(\w+)"
    r"|GREEK CAPITAL LETTER (GAMMA|DELTA|THETA|LAMDA|XI|PI|SIGMA|PHI|PSI|OMEGA)"
)


def render(table: Table) -> str:
    width = len(table.header) - table.sketches

    def line(texts: Iterable[str]) -> str:
        return " & ".join(map(escape, list(texts)[:width])) + r" \\"

    title = [rf"\multicolumn{{{width}}}{{l}}{{{escape(table.title)}}} \\"] * bool(table.title)
    return "\n".join(
        [
            rf"\begin{{tabular}}{{{'l' * table.stubs}{'r' * (width - table.stubs)}}}",
            *title,
            r"\hline",
            line(table.header),
            r"\hline",
            *(line(cell.text for cell in row) for row in table.rows),
            r"\hline",
            r"\end{tabular}",
        ]
    )


def escape(text: str) -> str:
    """Text that prints as itself."""
    escaped = "".join(map(_character, text))
    escaped = re.sub(r"(?<![\w-])-(?=\.?\d|inf\b)", "$-$", escaped)
    return re.sub(r"-(?=-)", "-{}", escaped)  # two would join into a dash


def _character(character: str) -> str:
    if character > "~" and (greek := _GREEK.fullmatch(unicodedata.name(character, ""))):
        name = greek[1].lower() if greek[1] else greek[2].title()
        return f"$\\{name.replace('amda', 'ambda')}$"
    return _ESCAPES.get(character, character if character.isprintable() else " ")
