"""How the gallery's models are cited."""


def textbook(paper: str, chapter: int) -> str:
    book = "Scontras, Tessler and Franke, Probabilistic language understanding"
    return f"{paper}, in the form given by {book}, chapter {chapter}."


def forest(paper: str) -> str:
    return f"{paper}, in the form given at forestdb.org."


def illustration(framework: str) -> str:
    return f"After {framework}. The numbers are illustrative."
