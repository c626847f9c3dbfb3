"""Tables for notebooks."""

from html import escape

from construal.display.tables import Cell, Table

# Without these classes, a notebook typesets whatever lies between two dollar signs.
_FRAME = '<div class="construal tex2jax_ignore mathjax_ignore">{}</div>'
# Every bar has the same scale, however wide its column is.
_BAR = ";min-width:5em;background:linear-gradient(90deg,#56b4e999 {0:.1%},#8882 {0:.1%}) 0/5em 80% no-repeat"


def render(table: Table) -> str:
    caption = f'<caption style="caption-side:top;text-align:left">{escape(table.title)}</caption>'
    head = "".join(_cell("th", Cell(name), ' scope="col"') for name in table.header)
    body = "".join(
        "<tr>"
        + "".join(_cell("th", cell, ' scope="row"') for cell in row[: table.stubs])
        + "".join(_cell("td", cell) for cell in row[table.stubs :])
        + "</tr>"
        for row in table.rows
    )
    notes = "".join(f"<p><small>{escape(note)}</small></p>" for note in table.notes)
    content = f"{caption * bool(table.title)}<thead><tr>{head}</tr></thead><tbody>{body}</tbody>"
    return _FRAME.format(f"<table>{content}</table>{notes}")


def _cell(tag: str, cell: Cell, scope: str = "") -> str:
    bar = "" if cell.share is None else _BAR.format(cell.share)
    return f'<{tag}{scope} style="text-align:left;padding:.2em .6em{bar}">{escape(cell.text)}</{tag}>'
