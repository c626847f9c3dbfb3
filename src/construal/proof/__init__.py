"""Whether formulas are consistent, and which of them conflict. Importing `search` loads Z3."""
