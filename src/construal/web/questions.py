"""The text of the question box."""

import re
from collections.abc import Sequence

_LABEL = re.compile(r"^\s*(?:(?:conclusion|question|hypothesis|[chq])s? ?\d*:|∴)", re.IGNORECASE)


def mask_question_labels(lines: Sequence[str]) -> list[str]:
    """Replace a leading label such as “Conclusion:” with spaces, which preserves the offsets of marks."""
    return [_LABEL.sub(lambda match: " " * len(match[0]), line) for line in lines]
