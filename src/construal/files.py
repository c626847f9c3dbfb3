"""Reading users' files."""

import os
from contextlib import suppress
from itertools import islice

lazy import chardet

from construal import limits
from construal.errors import InputError, LimitError

# A short file has too little non-ASCII text to distinguish single-byte encodings, so only one is listed.
_ENCODINGS = "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"
_MAX_BYTES_PER_CHARACTER = 4
_CHUNK_BYTES = 1 << 20


def checked_path(path: object) -> str:
    """A name that the operating system can at least look for."""
    with suppress(UnicodeError):
        if isinstance(path, str | os.PathLike) and b"\0" not in os.fsencode(path):
            return os.fsdecode(path)
    raise InputError(f"A file's path is needed here, not {path!r:.60}.")


def read_text(path: str | os.PathLike[str], limit: int = limits.FILE_CHARACTERS) -> str:
    """Read at most `limit` characters, with line endings normalized to LF."""
    return decode_text(read_bytes(path, limit), path, limit)


def read_bytes(path: str | os.PathLike[str], limit: int) -> bytes:
    """Read a file, raising `LimitError` if it is larger than `limit` characters in any encoding."""
    max_bytes = _MAX_BYTES_PER_CHARACTER * limit
    try:
        with open(checked_path(path), "rb") as file:
            data = b"".join(islice(iter(lambda: file.read(_CHUNK_BYTES), b""), max_bytes // _CHUNK_BYTES + 1))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    check_length(len(data) / _MAX_BYTES_PER_CHARACTER, path, limit)
    return data


def decode_text(data: bytes, path: str | os.PathLike[str], limit: int) -> str:
    encoding = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]
    try:
        text = data.decode(encoding or "utf-8")  # None means that `data` has control characters
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8, UTF-16 or Windows-1252 text. Save it as UTF-8.") from None
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    check_length(len(text), path, limit)
    return text


def check_length(character_count: float, path: str | os.PathLike[str], limit: int) -> None:
    if character_count > limit:
        raise LimitError(f"{path} is too long; the limit is {limit:,} characters.")
