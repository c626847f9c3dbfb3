"""The file beside a batch's results that says which batch they are of."""

import json
import os
from pathlib import Path
from typing import Any, NamedTuple

from construal.files import read_text

_FORMAT = 1


class Manifest(NamedTuple):
    versions: list[str]
    """Those of construal that have written results."""
    settings: dict[str, Any]
    results: dict[str, str]
    """For some numbers of lines, the hash of the results up to there. Version 0.6.0 wrote none."""

    @staticmethod
    def read(path: Path) -> Manifest | None:
        """None if the file is not a manifest."""
        try:
            match content := json.loads(read_text(path)):
                case {"construal_batch": 1, "settings": dict(settings), "versions": [str(), *_] as versions}:
                    results = content.get("results", {})
                    return Manifest(list(versions), settings, results) if isinstance(results, dict) else None
        except RecursionError, ValueError:
            pass
        return None

    def write(self, path: Path) -> None:
        """Whole or not at all."""
        draft = path.with_name(f"{path.name}.draft")
        with draft.open("w", encoding="utf-8") as file:
            print(json.dumps({"construal_batch": _FORMAT, **self._asdict()}), file=file, flush=True)
            os.fsync(file.fileno())
        draft.replace(path)
