"""Reading users' files, and writing ours whole or not at all.

A file that people edit carries a checksum of itself. Its template puts `SEAL` where it does no
harm (in a comment, say) and `seal` fills it in, so a later run can tell whether it was edited.
"""

import hashlib
import io
import os
import re
import shutil
import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, BinaryIO

from symfc.errors import SymfcError

MAX_FILE_BYTES = 20_000_000
SEAL = "symfc-checksum:" + "0" * 16
_SEALED = re.compile(r"symfc-checksum:[0-9a-f]{16}")
_NEVER_EDITED = {".pdf", ".html"}

StrPath = str | os.PathLike[str]


def read_text(path: StrPath) -> str:
    """The text of a UTF-8 file, without a byte-order mark and with "\\n" line ends."""
    try:
        with open(path, "rb") as file:
            return read_stream(file, os.fspath(path))
    except OSError as error:
        raise SymfcError(f"cannot read {path}: {error.strerror}") from None


def read_stream(stream: BinaryIO, name: str) -> str:
    """The same of an open stream, which messages call `name`."""
    data = stream.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise SymfcError(f"{name} is larger than the limit of {MAX_FILE_BYTES // 10**6} MB")
    try:
        text = io.TextIOWrapper(io.BytesIO(data), "utf-8-sig").read()
    except UnicodeDecodeError:
        raise SymfcError(f"{name} is not UTF-8 text; save it as UTF-8 and try again") from None
    if "\0" in text:
        raise SymfcError(f"{name} is a binary file, not UTF-8 text")
    return text


def read_toml(path: StrPath) -> dict[str, Any]:
    """The table in a TOML file."""
    return read_data(path, "TOML", tomllib.loads)


def read_data(path: StrPath, language: str, parse: Callable[[str], Any]) -> Any:
    """What `parse` makes of a file. Any kind of space is a space, and "−" is a minus."""
    text = re.sub(r"[^\S\n]", " ", read_text(path)).replace("−", "-")
    try:
        return parse(text)
    except RecursionError:
        raise SymfcError(f"{path} is nested too deeply") from None
    except ValueError as error:
        raise SymfcError(f"{path} is not valid {language}: {error}") from None


def seal(text: str) -> str:
    """Fill the text's `SEAL` with the checksum of the rest."""
    blank = _SEALED.sub(SEAL, text, count=1)
    checksum = hashlib.sha256(blank.replace("\r\n", "\n").encode()).hexdigest()[:16]
    return blank.replace(SEAL, f"symfc-checksum:{checksum}", 1)


def write_files(contents: Mapping[Path, str | bytes], *, force: bool = False) -> None:
    """Write all the files or none. Text is sealed; an edited file is kept unless `force`."""
    drafts: dict[Path, Path] = {}
    try:
        for path in contents:
            require_replaceable(path, force)
        for path, content in contents.items():
            target = Path(os.path.realpath(path))
            target.parent.mkdir(parents=True, exist_ok=True)
            drafts[target] = target.with_name(f".symfc-{os.getpid()}-{len(drafts)}.tmp")
            data = seal(content).encode() if isinstance(content, str) else content
            drafts[target].write_bytes(data)
            if target.exists():
                shutil.copymode(target, drafts[target])
        for path, draft in drafts.items():
            draft.replace(path)
    except FileExistsError:
        raise SymfcError(f"cannot write {path}: {path.parent} is a file, not a folder") from None
    except OSError as error:
        raise SymfcError(f"cannot write {path}: {error.strerror}") from None
    finally:
        for draft in filter(os.path.exists, drafts.values()):
            draft.unlink()


def require_replaceable(path: Path, force: bool) -> None:
    """Refuse a path at which something stands that is not ours to replace."""
    if not os.path.lexists(path):
        return
    if not path.is_file():
        raise SymfcError(f"cannot write {path}: it is not an ordinary file")
    if force or path.suffix.lower() in _NEVER_EDITED:
        return
    try:
        text = path.read_text(encoding="utf-8", errors="replace")
    except OSError as error:
        raise SymfcError(f"cannot write {path}: {error.strerror}") from None
    if not _SEALED.search(text):
        raise SymfcError(f"{path} exists and symfc did not write it; pass --force to replace it")
    if seal(text) != text:
        raise SymfcError(f"{path} was edited after symfc wrote it; pass --force to replace it")
