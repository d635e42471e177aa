"""Includes follow the site's settings for `pymdownx.snippets`, and every included line knows its place."""

import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from markdown import Markdown

from mathlib.authoring.report import PageError
from mathlib.authoring.settings import settings_for
from mathlib.authoring.source.document import read_document
from mathlib.authoring.source.snippets import escaped
from mathlib.cli import main

PART = "one\n    # --8<-- [start:middle]\n    two\n      three\n    # --8<-- [end:middle]\nfour\n"


def read(project, page, options="{}", files=None):
    config = f"markdown_extensions:\n  - pymdownx.snippets: {options}" if options else "site_name: S"
    for name, text in {"mkdocs.yml": config, "docs/sub/a.md": page, **(files or {})}.items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_document(project / "docs/sub/a.md", settings_for(project / "docs/sub/a.md"))


@pytest.mark.parametrize("dedent", [False, True])
@pytest.mark.parametrize(
    "page",
    [
        *(f'  --8<-- "part.txt{part}"' for part in ("", ":middle", ":3:4", ":1:1,6:6", ":-2")),
        "--8<--\npart.txt:middle\n\n; part.txt\npart.txt::1\n--8<--",
        ';--8<-- "part.txt"\n# ;--8<-- [start:middle]',
    ],
)
def test_the_text_is_what_the_extension_would_give(project, page, dedent):
    options = {"base_path": str(project / "parts"), "dedent_subsections": dedent}
    document = read(project, page, str(options), {"parts/part.txt": PART})
    theirs = Markdown(extensions=["pymdownx.snippets"], extension_configs={"pymdownx.snippets": options})
    include = theirs.preprocessors["snippet"].run
    assert [line.text for line in document.lines] == include(page.split("\n"))
    assert include(escaped(document.text).split("\n")) == document.text.split("\n")
    for line in (line for line in document.lines if line.text.strip() in ("one", "two", "three", "four")):
        assert PART.split("\n")[line.place.line - 1].strip() == line.text.strip()


@pytest.mark.parametrize(
    ("options", "setting", "found"),
    [
        ("", "", "root"),
        ("{}", "", "root"),
        ("{base_path: docs}", "", "docs"),
        ("{base_path: [nowhere, !relative $docs_dir]}", "", "docs"),
        ("{base_path: !relative $config_dir/parts}", "", "parts"),
        ("{base_path: !relative ''}", "", "sub"),
        ("", "snippet_folders = ['parts']", "parts"),
        ("{base_path: docs}", "snippet_folders = ['parts']", "parts"),
    ],
)
def test_where_a_snippet_is_found(project, options, setting, found):
    files = {"p.txt": "root", "docs/p.txt": "docs", "docs/sub/p.txt": "sub", "parts/p.txt": "parts"}
    files["pyproject.toml"] = f"[tool.mathlib]\n{setting}"
    assert read(project, '--8<-- "p.txt"', options, files).text.strip() == found


@pytest.mark.parametrize(
    ("name", "refusing", "allowing", "text"),
    [
        ("none.txt", "{}", "{check_paths: false}", ""),
        ("p.txt:none", "{}", "{check_paths: false}", ""),
        ("../p.txt", "{base_path: docs}", "{base_path: docs, restrict_base_path: false}", "é"),
        ("old.txt", "{}", "{encoding: latin-1}", "é"),
    ],
)
def test_what_cannot_be_included_is_a_fault_unless_the_site_allows_it(
    project, name, refusing, allowing, text
):
    page, files = f'\n--8<-- "{name}"', {"p.txt": "é", "old.txt": b"\xe9"}
    with pytest.raises(PageError, match=r"a\.md:2: |old\.txt:1: "):
        read(project, page, refusing, files)
    assert read(project, page, allowing, files).text.strip() == text


def test_includes_that_multiply_are_refused(project):
    files = {f"{n}.txt": f'--8<-- "{n + 1}.txt"\n' * 2 + "word " * 200 for n in range(40)} | {"40.txt": ""}
    with pytest.raises(PageError, match="over the limit"):
        read(project, '--8<-- "0.txt"', files=files)


def test_a_download_is_blamed_on_the_line_that_asks_for_it(project, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=project)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = f'Words\n--8<-- "http://127.0.0.1:{server.server_port}/p.txt"'
        try:
            lines = read(project, page, "{url_download: true}", {"p.txt": "far\naway"}).lines
            with pytest.raises(PageError, match="no snippet"):
                read(project, page)
        finally:
            server.shutdown()
    assert [(line.text, line.place.line) for line in lines] == [("Words", 1), ("far", 2), ("away", 2)]


def test_an_appended_and_dedented_snippet_is_checked_and_fixed_in_its_own_file(project, monkeypatch, capsys):
    monkeypatch.chdir(project)
    options = "{auto_append: ['p.txt:2'], dedent_subsections: true}"
    read(project, "```python\nx = 0.42\n```", options, {"p.txt": "Title\n    It is 0.41<!--= x -->.\n"})
    assert main(["check"]) == 1
    assert "p.txt:2: written 0.41" in capsys.readouterr().out
    assert main(["check", "--fix"]) == 0
    assert (project / "p.txt").read_text() == "Title\n    It is 0.42<!--= x -->.\n"
