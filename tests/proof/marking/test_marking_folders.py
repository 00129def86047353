"""Which files of a folder get a row."""

from pathlib import Path

import pytest

from symfc import SymfcError
from symfc.jobs.verifying import Report
from symfc.proof.marking.folders import documents_in


def found(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return [Path(path).relative_to(folder).as_posix() for path in documents_in([folder])]


def test_documents_at_any_depth_in_natural_order(tmp_path):
    wanted = ["hw2.MD", "hw10.tex", "zoë/a.ipynb", "zoë/b.txt"]
    others = [".git/x.md", "zoë/.ipynb_checkpoints/a.ipynb", "__MACOSX/x.md", "zoë/c.png", "a.py"]
    assert found(tmp_path, dict.fromkeys(others + wanted[::-1], "")) == wanted


def test_a_pdf_gets_a_row_only_where_it_is_the_submission(tmp_path):
    names = ["ada.tex", "ada.pdf", "bo.pdf", "cy/hw.tex", "cy/img/plot.pdf", "di/hw.docx"]
    wanted = ["ada.tex", "bo.pdf", "cy/hw.tex", "di/hw.docx"]
    assert found(tmp_path, dict.fromkeys(names, "")) == wanted


def test_a_photo_an_archive_or_a_web_page_does_not_go_missing(tmp_path):
    wanted = ["ada.md", "bo.JPG", "cy/IMG_1.heic", "di.tar.gz", "ed.html"]
    assert found(tmp_path, dict.fromkeys([*wanted, "ada.html"], "")) == wanted


def test_a_figure_is_no_submission(tmp_path):
    documents = {
        "ada.md": '![net](my%20net.png) <img src="img/loss.png"> ![](curve.jpg "A title")',
        "bo.tex": r"\includegraphics[width=3cm]{img/plot}",
    }
    pictures = ["my net.png", "img/loss.png", "curve.jpg", "img/plot.pdf", "cy/plot.pdf"]
    assert found(tmp_path, documents | dict.fromkeys(pictures, "")) == [*documents, "cy/plot.pdf"]


def test_the_parts_of_a_document_get_no_row_of_their_own(tmp_path):
    files = {
        "main.tex": "\\input{parts/one} \\input{other}\n% \\input{old}",
        "parts/one.tex": r"\input{parts/two}",
        "parts/two.tex": "",
        "old.tex": "",
        "other.tex": r"\begin{document}",
    }
    assert found(tmp_path, files) == ["main.tex", "old.tex", "other.tex"]


def test_an_earlier_report_is_no_submission(tmp_path):
    for name in ("report.txt", "marks.html"):
        Report([]).save(tmp_path / name)
    assert found(tmp_path, {"hw.txt": ""}) == ["hw.txt"]


def test_a_file_named_twice_is_checked_once(tmp_path):
    (tmp_path / "hw.md").touch()
    assert documents_in([tmp_path / "hw.md", tmp_path]) == [str(tmp_path / "hw.md")]


def test_a_folder_with_no_document_is_refused(tmp_path):
    with pytest.raises(SymfcError, match="holds no document"):
        documents_in([tmp_path])
