"""A file is written whole or not at all, and an edited one is never lost."""

import errno
from pathlib import Path

import pytest

from symfc import SymfcError
from symfc.files import SEAL, write_files


def test_our_own_unchanged_file_is_replaced_even_with_other_line_ends(tmp_path):
    path = tmp_path / "a.py"
    write_files({path: f"# {SEAL}\nold\n"})
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    write_files({path: f"# {SEAL}\nnew\n"})
    assert path.read_text().endswith("new\n")


@pytest.mark.parametrize("ours", [True, False])
def test_an_edited_or_foreign_file_is_kept_unless_forced(tmp_path, ours):
    path, other = tmp_path / "a.TEX", tmp_path / "b.html"
    write_files({path: f"% {SEAL}\n" if ours else "notes\n"})
    path.write_text(edited := path.read_text() + "my remark\n")
    with pytest.raises(SymfcError, match="was edited" if ours else "did not write"):
        write_files({other: "page", path: "new"})
    assert path.read_text() == edited and not other.exists()
    write_files({path: "new"}, force=True)
    assert path.read_text() == "new"


@pytest.mark.parametrize(
    ("fault", "raised"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), SymfcError),
        (OSError(errno.EACCES, "Permission denied"), SymfcError),
        (KeyboardInterrupt(), KeyboardInterrupt),
    ],
)
def test_a_failure_midway_leaves_earlier_output_whole(tmp_path, monkeypatch, fault, raised):
    pages = [tmp_path / "a.html", tmp_path / "b.html"]
    write_files(dict.fromkeys(pages, "old"))
    write = Path.write_bytes

    def failing(path, data):
        write(path, data[:1] if data == b"second" else data)
        if data == b"second":
            raise fault

    monkeypatch.setattr(Path, "write_bytes", failing)
    with pytest.raises(raised):
        write_files(dict(zip(pages, ["first", "second"], strict=True)))
    assert {path: path.read_text() for path in tmp_path.iterdir()} == dict.fromkeys(pages, "old")


def test_a_folder_is_never_replaced(tmp_path):
    with pytest.raises(SymfcError, match="not an ordinary file"):
        write_files({tmp_path: "text"}, force=True)


def test_a_file_is_not_taken_for_a_folder(tmp_path):
    (tmp_path / "network.py").touch()
    with pytest.raises(SymfcError, match="network.py is a file, not a folder"):
        write_files({tmp_path / "network.py" / "a.tex": "text"})
