import json

import pytest

from mathlib.authoring import toolchain
from mathlib.cli import main

CODE = "```python\nx = 0.545762\n```\n\n"


@pytest.fixture(autouse=True)
def docs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)
    (tmp_path / "docs").mkdir()
    return tmp_path / "docs"


def test_check_prints_each_fault_then_the_counts(docs, capsys):
    (docs / "a.md").write_text(CODE + "0.5457<!--= x -->")
    assert main(["check"]) == 1
    assert capsys.readouterr().out.splitlines() == [
        "docs/a.md:5: written 0.5457, but x is 0.545762; write 0.5458",
        "1 page, 0 excluded: 1 number checked, 0 quoted; 0 formulas checked, 0 stated; 1 block run; 1 fault",
    ]


@pytest.mark.parametrize(
    ("path", "words"), [("nowhere", "no such file"), ("docs", "holds no page"), ("a.txt", "holds no page")]
)
def test_a_path_without_a_page_is_an_error(docs, capsys, path, words):
    (docs.parent / "a.txt").write_text("7")
    assert main(["check", path]) == 2
    assert words in capsys.readouterr().err


def test_excluded_pages_are_counted_and_can_be_adopted_one_at_a_time(docs, capsys):
    settings = docs.parent / "pyproject.toml"
    (docs / "a.md").write_text("Words.")
    (docs / "b.md").write_text("7")
    settings.write_text('[tool.mathlib]\nexclude = ["docs/*", "!docs/a.md"]')
    assert main(["check"]) == 0
    assert "1 page, 1 excluded" in capsys.readouterr().out
    assert main(["check", "docs/b.md"]) == 2
    settings.write_text("[tool.mathlib]\nexclud = []")
    assert main(["check"]) == 1
    assert "pyproject.toml:2: unknown setting exclud" in capsys.readouterr().out


def test_faults_are_annotated_under_github_actions(docs, capsys, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    (docs / "a,b.md").write_text("Words\n7%")
    main(["check"])
    assert "\n::error file=docs/a%2Cb.md,line=2::7%25 is not checked" in capsys.readouterr().out


def test_an_annotation_names_its_file_from_the_workspace(docs, capsys, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(docs.parent.parent))
    (docs / "a.md").write_text("It is 7.")
    main(["check"])
    assert f"\n::error file={docs.parent.name}/docs/a.md,line=1::" in capsys.readouterr().out


def test_checking_needs_no_node(docs, capsys, monkeypatch):
    monkeypatch.setenv("PATH", str(docs))
    toolchain.node.cache_clear()
    (docs / "a.md").write_text("$1 + 1 = 2$ and $1 + 1 = 1$")
    assert main(["check"]) == 1
    printed = capsys.readouterr()
    assert "1 fault" in printed.out
    assert "Node 20 or newer" in printed.err


def test_fix_rewrites_only_the_wrong_digits(docs, capsys):
    def page(*parts):
        text = (
            "\ufeff{} é<!--quoted: x -->\n\n{}!!! note\n\n\tIt is  {}<!--= x -->"
            " and {}<!--= -x -->, not 7.  \n\n"
            "\t```pycon\n\t>>> print(f'{{x:.2f}}')\n\t{}\n\t>>> print('1\\n\\n2')\n\t{}"
            "\n\t>>> print(5, 6)\n\t{}\n\t```"
        )
        return text.format(2007, CODE, *parts).replace("\n", "\r\n").encode()

    path = docs / "a.md"
    path.write_bytes(page("0.5457", "−12.0%", "0.11", "3 4", "7\n\t8"))
    path.chmod(0o640)
    assert main(["check"]) == 1
    assert main(["check", "--fix"]) == 1  # the unbound 7 is the author's to decide
    assert path.read_bytes() == page("0.5458", "−54.6%", "0.55", "1\n\t<BLANKLINE>\n\t2", "5 6")
    assert "docs/a.md:9: fixed '0.5457' -> '0.5458'" in capsys.readouterr().out
    assert (path.stat().st_mode & 0o777, list(docs.iterdir())) == (0o640, [path])


@pytest.mark.parametrize("as_lines", [True, False])
def test_fix_keeps_a_notebooks_own_layout(docs, as_lines):
    def notebook(number):
        sources = [
            ("code", ["x = 0.545762"]),
            ("markdown", ['🐧 "0.1"<!--quoted: x -->\n', "\n", f"é is {number}<!--= x -->"]),
        ]
        cells = [
            {
                "metadata": {"source": "0.1"},
                "source": lines if as_lines else "".join(lines),
                "cell_type": kind,
            }
            for kind, lines in sources
        ]
        return json.dumps({"metadata": {"cells": [{}]}, "cells": cells}, indent=3)

    (docs / "a.ipynb").write_text(notebook("0.1"))
    assert main(["check", "--fix"]) == 0
    assert (docs / "a.ipynb").read_text() == notebook("0.5")


def test_export_writes_the_runs_that_were_asked_for(tmp_path, capsys):
    assert main(["export", "--rows", "9", "30", "--alpha", "0.1", "--out", "a.json"]) == 0
    good = (tmp_path / "a.json").read_text()
    assert [(run["rows"], run["alpha"]) for run in json.loads(good)["runs"]] == [(9, 0.1), (30, 0.1)]
    assert main(["export", "--alpha", "0", "--out", "a.json"]) == 2
    assert "Traceback" not in capsys.readouterr().err
    assert (tmp_path / "a.json").read_text() == good
