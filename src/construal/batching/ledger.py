"""The file of results, which is only ever added to.

Results are in the problems' order, so the file itself shows how far a batch has come.
"""

import codecs
import hashlib
import json
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import portalocker

from construal.batching.manifest import Manifest
from construal.batching.problems import Line
from construal.batching.solving import VERSION, Record
from construal.errors import InputError
from construal.spelling import listed

_SECONDS_BETWEEN_SYNCS = 5
_OPENING = b'{"id": '
_ADVICE = "Nothing was changed. Choose another file for the results, or remove this one."


class Ledger:
    def __init__(self, path: Path, file: BinaryIO, settings: dict[str, Any]) -> None:
        self._path, self._file, self._synced = path, file, time.monotonic()
        self._beside = Path(f"{path.resolve() if path.is_symlink() else path}.manifest")
        self._manifest, self._saved = Manifest([VERSION], settings, {}), self._read_manifest()
        self._digest = hashlib.sha256()
        self.count = self.failed = 0
        self.notes: list[str] = []

    def begin(self, lines: Iterator[Line]) -> None:
        """Take from `lines` those that have results already."""
        if os.fstat(self._file.fileno()).st_size:
            self._resume(lines)
        self.sync()

    def _resume(self, lines: Iterator[Line]) -> None:
        if (saved := self._saved) is None:
            raise InputError(
                f"{self._path} is not empty, and has no {self._beside.name} beside it. {_ADVICE}"
            )
        settings = self._manifest.settings
        if bool(saved.settings.get("verdict_only")) != bool(settings.get("verdict_only")):
            contents = "verdicts only" if saved.settings.get("verdict_only") else "probabilities"
            raise InputError(f"{self._path} holds {contents}, so verdict_only must be as it was. {_ADVICE}")
        if changed := [name for name in settings if saved.settings.get(name) != settings[name]]:
            was = [_change(name, saved.settings.get(name)) for name in changed]
            raise InputError(f"{self._path} holds the results of a batch with {listed(was)}. {_ADVICE}")
        end = self._check(lines, saved.results)
        with _writing(self._path):
            if end < self._file.seek(0, os.SEEK_END):
                self._file.truncate(end)
            self._file.seek(max(end - 1, 0))
            if end and self._file.read(1) != b"\n":
                self._file.write(b"\n")
        if VERSION not in saved.versions:
            self.notes.append(f"This batch was begun with construal {saved.versions[0]}.")
        self._manifest.versions[:] = saved.versions + [VERSION] * (VERSION not in saved.versions)

    def _check(self, lines: Iterator[Line], digests: dict[str, str]) -> int:
        """Where the whole results end."""
        end = self._file.seek(0)
        for text in self._file:
            try:
                record = json.loads(text)
            except RecursionError, ValueError:
                record = None
            if record is None and _is_cut_short(text):
                break
            if (line := next(lines, None)) is None or not _is_result(record, line):
                raise InputError(
                    f"Line {self.count + 1:,} of {self._path} is not the result of the problem in that "
                    f"place, so the file has been edited or replaced. {_ADVICE}"
                )
            self._count(text, "failure" in record)
            if (digest := digests.get(str(self.count))) and digest != self._digest.hexdigest():
                raise InputError(
                    f"The results in {self._path}, up to line {self.count:,}, are not those that "
                    f"{self._beside.name} records, so one file has been edited or replaced. {_ADVICE}"
                )
            end += len(text)
        return end

    def _count(self, text: bytes, failed: bool) -> None:
        self.count, self.failed = self.count + 1, self.failed + failed
        self._digest.update(text.removeprefix(codecs.BOM_UTF8).strip() + b"\n")
        # At each power of two, so that results which were cut short can still be told from others.
        if self.count.bit_count() == 1:
            self._manifest.results[str(self.count)] = self._digest.hexdigest()

    def _read_manifest(self) -> Manifest | None:
        if not os.path.exists(self._beside):
            return None
        if (manifest := Manifest.read(self._beside)) is None:
            raise InputError(f"{self._beside} is not a manifest that construal {VERSION} can read. {_ADVICE}")
        return manifest

    def add(self, records: Iterable[Record]) -> None:
        marks = len(self._manifest.results)
        with _writing(self._path):
            for text, failed in records:
                self._file.write(data := f"{text}\n".encode())
                self._count(data, failed)
            self._file.flush()
        if len(self._manifest.results) > marks or time.monotonic() > self._synced + _SECONDS_BETWEEN_SYNCS:
            self.sync()

    def sync(self) -> None:
        """The results reach the disk first, so the manifest is never ahead of them."""
        with _writing(self._path):
            self._file.flush()
            os.fsync(self._file.fileno())
        latest = {str(self.count): self._digest.hexdigest()} if self.count else {}
        manifest = self._manifest._replace(results=self._manifest.results | latest)
        if manifest != self._saved:
            with _writing(self._beside):
                manifest.write(self._beside)
        self._saved, self._synced = manifest, time.monotonic()


def _is_cut_short(text: bytes) -> bool:
    """Such a line is written again. A power cut can leave zeros in its place."""
    return not text.endswith(b"\n") and _OPENING.startswith(text.partition(b"\0")[0][: len(_OPENING)])


def _is_result(record: Any, line: Line) -> bool:
    match record:
        case {"id": name, "answers": _} | {"id": name, "failure": _}:
            return bool(name == line.id)
    return False


def _change(name: str, value: Any) -> str:
    others = {"problems": "other problems", "lexicon": "another lexicon", "theory": "another theory"}
    return others.get(name, f"{name} {json.dumps(value)}")


@contextmanager
def opened(path: str | os.PathLike[str], settings: dict[str, Any]) -> Iterator[Ledger]:
    """The lock is the operating system's, so it ends with the process, however that ends."""
    if os.path.exists(path) and not os.path.isfile(path):
        raise InputError(
            f"{path} must be a file, and not a folder or a device, so that the batch can resume."
        )
    with ExitStack() as stack:
        with _writing(path):
            file = open(path, "a+b")  # noqa: SIM115
        stack.callback(_writing(path)(file.close))
        try:
            portalocker.lock(file, portalocker.LOCK_EX | portalocker.LOCK_NB)
        except portalocker.LockException:
            raise InputError(f"Another batch is writing to {path}, or its disk allows no locks.") from None
        yield Ledger(Path(path), file, settings)


@contextmanager
def _writing(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
