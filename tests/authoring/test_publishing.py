"""A build publishes only what a reader is meant to see, and says what it has not checked."""

import compileall
import gzip
import os
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
import yaml
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

JUPYTER = {"include_source": True, "cache": False, "remove_tag_config": {"remove_cell_tags": ["teacher"]}}
POST = "---\ndate: 2024-05-06\n---\n\n# {}\n\n{}\n"
GENERATOR = """
from mkdocs.structure.files import File

def on_files(files, config):
    files.append(File.generated(config, "made.md", content=open("made.txt").read()))
    files.append(File.generated(config, "outside.md", abs_src_path="notes.md"))

def on_page_read_source(page, config):
    return open("read.txt").read() if page.file.name == "read" else None
"""
REWRITER = """
from mkdocs.plugins import event_priority

@event_priority(-100)
def on_page_markdown(markdown, page, **_):
    return markdown.replace("IN-MARKDOWN", "IN-MARKDOWN It is 91.")

def on_page_content(html, **_):
    return html.replace("IN-CONTENT", "IN-CONTENT It is 92.").replace("<em>", "<em class=x>")

def on_page_context(context, page, **_):
    page.content = page.content.replace("IN-CONTEXT", "IN-CONTEXT It is 93.")

def on_post_page(output, **_):
    output = output.replace("IN-OUTPUT", "IN-OUTPUT It is 94.")
    return output.replace("</body>", "<script>go()</script></body>")
"""
NOTE = "Text that other plugins add to this page is not checked."
STRIPPER = """
import re

def on_page_markdown(markdown, **_):
    return re.sub("(?s)BEGIN SOLUTION.*?END SOLUTION", "", markdown)
"""
CUTTER = """
import re
from mkdocs.plugins import event_priority

@event_priority(-100)
def on_page_markdown(markdown, page, **_):
    if page.file.name == "formula":
        return re.sub("\\ue000.*?\\ue001", "", markdown)
    return markdown.replace("early not", "early")

def on_page_content(html, **_):
    return html.replace("cats chase dogs", "dogs chase cats").replace("is fine", "is ≠ fine")

def on_post_page(output, **_):
    return output.replace("late not", "late")
"""


def build(folder, files, env=None, **config):
    config = {
        "site_name": "S",
        "theme": {"name": "material", "font": False},
        "plugins": ["mathlib"],
        **config,
    }
    for name, text in {**files, "mkdocs.yml": yaml.safe_dump(config)}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    command = [sys.executable, "-m", "mkdocs", "build"]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", env=env, timeout=600)


def holding(site, text):
    """The files of a site that hold the text, packed or not."""

    def content(file):
        packed = file.read_bytes()
        return gzip.decompress(packed) if packed.startswith(b"\x1f\x8b") else packed

    files = (file for file in site.rglob("*") if file.is_file())
    return sorted(file.relative_to(site).as_posix() for file in files if text.encode() in content(file))


def notebook(folder):
    def code(source, *tags, saved=""):
        outputs = [new_output("stream", text=saved)] if saved else []
        return new_code_cell(source, metadata={"tags": list(tags)}, outputs=outputs)

    cells = [
        new_markdown_cell("# Book"),
        new_markdown_cell("## HUSH heading\n\nIt is 7.", metadata={"tags": ["teacher"]}),
        code("n = 6  # HUSH\nprint('HUSH')", "teacher", saved="HUSH"),
        code("print('shown', n * 7)  # HUSH", "remove_input"),
        code("print('HU' + 'SH')", "remove-output", saved="HUSH"),
        code("n + 1", saved=f"OUTDATED in {folder}/docs"),
    ]
    kernel = {"name": "python3", "language": "python", "display_name": "Python"}
    return nbformat.writes(new_notebook(cells=cells, metadata={"kernelspec": kernel, "tool": "HUSH"}))


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    (folder / "docs").mkdir()
    (folder / "docs/cached.py").write_text("KEY = 'HUSH'")
    compileall.compile_dir(folder / "docs", quiet=1)
    page = f"""
```python setup
import traceback, warnings, numpy, pathlib, shapes
shapes.mark()
print(shapes, numpy, pathlib.Path.cwd(), pathlib.Path.home() / "notes")
print(warnings.formatwarning("careful", UserWarning, shapes.__file__, 1))
traceback.print_stack(file=__import__("sys").stdout)
open("{folder}/mkdocs.yml").close()
import altair, pandas
altair.Chart(pandas.read_csv("marks.csv")).mark_point().encode(x="hours", y="grade").interactive()
```

```python editable
import shapes
same, where = shapes, shapes.__file__
shapes.area(2)
```

[Start here](starter.py) or at [the script](script.py).
"""
    files = {
        "pyproject.toml": '[tool.mathlib]\nexclude = ["old.ipynb"]',
        "docs/index.md": page,
        "docs/shapes.py": "def area(r):\n    import units\n    return units.PI\ndef mark():\n    import key",
        "marks.csv": "student,hours,grade\nHUSH,1,50",
        "units.py": "PI = 3  # NEEDED",
        "docs/key.py": "ANSWER = 'HUSH'",
        "docs/starter.py": "# Yours to finish",
        "docs/script.py": '# %%\nprint("kept")\n\n# %% tags=["remove-cell"]\nprint("HUSH")\n',
        **dict.fromkeys(("docs/book.ipynb", "docs/old.ipynb", "docs/plain.ipynb"), notebook(folder)),
    }
    done = build(
        folder,
        files,
        plugins=["search", {"mkdocs-jupyter": {**JUPYTER, "ignore": ["plain.ipynb"]}}, "mathlib"],
    )
    assert done.returncode == 0, done.stderr
    return folder / "site", done.stderr


def test_nothing_private_and_no_local_path_is_published(course):
    site, _ = course
    for text in (
        "HUSH",
        str(site.parent),
        sys.prefix,
        f"{Path.home()}/notes",
        f"{Path(__file__).parents[2]}/",
    ):
        assert holding(site, text) == [], text
    assert "docs/shapes.py:1: UserWarning: careful" in (site / "index.html").read_text(encoding="utf-8")
    assert not list(site.rglob("*.pyc"))


def test_the_modules_that_are_used_or_linked_are_published_and_named(course):
    site, log = course
    (archive,) = holding(site, "PI = 3  # NEEDED")
    assert "/project-" in archive
    assert sorted(file.name for file in site.rglob("*.py")) == ["script.py", "starter.py"]
    assert "for editable examples: docs/shapes.py, units.py\n" in log
    assert "as pages link to them: starter.py\n" in log


def test_a_notebook_shows_and_offers_what_is_not_tagged(course):
    site, _ = course
    assert "shown 42" in (site / "book/index.html").read_text(encoding="utf-8")
    for name in ("book/book.ipynb", "plain.ipynb"):
        download = nbformat.read(site / name, 4)
        nbformat.validate(download)
        assert [cell.source for cell in download.cells] == ["# Book", "", "print('HU' + 'SH')", "n + 1"]
        assert [cell.outputs[0].text for cell in download.cells[1::2]] == ["shown 42\n", "7\n"]
    assert holding(site, "OUTDATED") == ["old/index.html", "old/old.ipynb", "search/search_index.json"]
    assert "This page is not checked" in (site / "old/index.html").read_text(encoding="utf-8")


def test_every_spelling_of_a_removal_tag_is_honored(tmp_path):
    tags = ("teacher", "remove-cell", "remove_cell", "Remove-Cell", "remove-cells", "remove cell")
    cells = [new_markdown_cell("HUSH", metadata={"tags": ["[a]", tag]}) for tag in tags]
    book = nbformat.writes(new_notebook(cells=[new_markdown_cell("KEPT"), *cells]))
    files = {
        "pyproject.toml": '[tool.mathlib]\nexclude = ["a.ipynb"]',
        "docs/a.ipynb": book,
        "docs/b.ipynb": book,
    }
    options = {**JUPYTER, "include": ["docs/*.ipynb"]}
    done = build(tmp_path, files, plugins=[{"mkdocs-jupyter": options}, "mathlib"])
    assert done.returncode == 0, done.stderr
    assert holding(tmp_path / "site", "HUSH") == []
    assert holding(tmp_path / "site", "KEPT") == ["a/a.ipynb", "a/index.html", "b/b.ipynb", "b/index.html"]
    done = build(tmp_path, files, plugins=[{"mkdocs-jupyter": {**options, "execute": True}}, "mathlib"])
    assert done.returncode
    assert "give them all the same one" in done.stderr


def test_code_that_the_settings_hide_is_not_in_a_pages_download(tmp_path):
    book = nbformat.writes(new_notebook(cells=[new_code_cell("print(6 * 7)  # HUSH")]))
    files = dict.fromkeys(("docs/a.ipynb", "docs/old.ipynb", "docs/starter.ipynb"), book)
    files["pyproject.toml"] = '[tool.mathlib]\nexclude = ["old.ipynb"]'
    options = {**JUPYTER, "show_input": False, "ignore": ["starter.ipynb"]}
    done = build(tmp_path, files, plugins=[{"mkdocs-jupyter": options}, "mathlib"])
    assert done.returncode == 0, done.stderr
    assert holding(tmp_path / "site", "HUSH") == ["starter.ipynb"]
    assert nbformat.read(tmp_path / "site/a/a.ipynb", 4).cells[0].outputs[0].text == "42\n"


def test_a_wrong_page_fails_wherever_it_comes_from(tmp_path):
    files = {
        "hooks.py": GENERATOR,
        "made.txt": "It is 71.",
        "notes.md": "It is 72.",
        "read.txt": "It is 73.",
        "docs/read.md": "Words.",
        "docs/blog/posts/a.md": POST.format("A", "It is 74."),
        "docs/plain.ipynb": nbformat.writes(new_notebook(cells=[new_markdown_cell("It is 75.")])),
    }
    done = build(tmp_path, files, hooks=["hooks.py"], plugins=["blog", "mathlib"])
    assert done.returncode
    assert dict(re.findall(r"(\S+?):\d+: (?:cell 1: )?(\d+) is not", done.stderr)) == {
        "docs/made.md": "71",
        "notes.md": "72",
        "docs/read.md": "73",
        "docs/blog/posts/a.md": "74",
        "docs/plain.ipynb": "75",
    }


def test_what_plugins_make_or_add_is_checked_or_says_that_it_is_not(tmp_path):
    stages = ("MARKDOWN", "CONTENT", "CONTEXT", "OUTPUT")
    files = {
        "pyproject.toml": '[tool.mathlib]\nexclude = ["docs/made.md", "old.md"]',
        "generator.py": GENERATOR,
        "rewriter.py": REWRITER,
        "made.txt": "It is 71.",
        "notes.md": "```python\nx = 72\n```\n\nIt is 72<!--= x -->.",
        "docs/index.md": "# *Totals*\n\n<!--list checks-->",
        "docs/plain.md": "[TOC]\n\n# A\n\n!!! note\n\n    *Words*.[^a]\n\n[^a]: More.",
        "docs/reference.md": "::: mathlib.examples.xor",
        "docs/blog/index.md": "# News",
        "docs/blog/posts/a.md": POST.format("A", "```python\nx = 74\n```\n\nIt is 74<!--= x -->."),
        "docs/blog/posts/old.md": POST.format("Old", "It is 75."),
        **{f"docs/{stage.lower()}.md": f"IN-{stage}" for stage in stages},
    }
    done = build(
        tmp_path,
        files,
        hooks=["generator.py", "rewriter.py"],
        plugins=["mathlib", "blog", "mkdocstrings"],
        markdown_extensions=["admonition", "footnotes"],
    )
    assert done.returncode == 0, done.stderr
    site = tmp_path / "site"
    added = ["blog", "content", "context", "markdown", "output", "reference"]
    assert holding(site, NOTE) == [f"{name}/index.html" for name in added]
    unchecked = ["blog/2024/05/06/old", "blog/archive/2024", "made"]
    assert holding(site, "This page is not checked") == [f"{name}/index.html" for name in unchecked]
    counted = "3 pages excluded; 6 pages with unchecked text from other plugins"
    assert counted in done.stderr
    assert holding(site, counted) == ["index.html"]
    assert holding(site, "On this page: 1 number checked") == [
        "blog/2024/05/06/a/index.html",
        "outside/index.html",
    ]


def test_what_an_ordinary_hook_deletes_is_neither_relied_on_nor_published(tmp_path):
    solution = """
BEGIN SOLUTION

```python editable
import answers
v = answers.KEY
```

```symbols
k | HUSH | k in reals(1, 2)
```

So $k + 0 = k$, and 12<!--quoted: HUSH-->.

END SOLUTION
"""
    files = {
        "hooks.py": STRIPPER,
        "answers.py": "KEY = 'HUSH'",
        "docs/a.md": "<!--list checks-->\n\n<!--list symbols-->",
        "docs/b.md": solution,
    }
    done = build(tmp_path, files, hooks=["hooks.py"])
    assert done.returncode == 0, done.stderr
    assert holding(tmp_path / "site", "HUSH") == []
    stale = "```python\nv = 3\n```\n\nBEGIN SOLUTION\n\n```python\nv = 10\n```\n\nEND SOLUTION"
    stale += "\n\nIt is 10<!--= v -->."
    assert "written 10" in build(tmp_path, {"docs/b.md": stale}, hooks=["hooks.py"]).stderr


def test_a_page_whose_text_changes_after_the_check_says_so(tmp_path):
    changed = {
        "early": "It is early not so.",
        "formula": "So $1 + 1 = 2$ here.",
        "late": "It is late not so.",
    }
    changed["moved"] = "So cats chase dogs."
    files = {
        "hooks.py": CUTTER,
        **{f"docs/{name}.md": text for name, text in changed.items()},
        "docs/sign.md": "It is fine.",
        "docs/tags.md": "# Tags\n\n<!-- material/tags -->",
        "docs/reference.md": "::: mathlib.examples.xor\n    options:\n      show_source: false",
        "docs/week/.meta.yml": "require: []\ntags: [Week]",
        "docs/week/same.md": f"```python setup\nopen('{tmp_path}/runs', 'a').write('x')\n```\n\nIt is 37.",
        "docs/linked.md": "See [this][mathlib.examples.xor].\n\n```mermaid\na --> b\n```",
    }
    done = build(tmp_path, files, hooks=["hooks.py"], plugins=["mathlib", "meta", "tags", "mkdocstrings"])
    assert done.returncode == 0, done.stderr
    site = tmp_path / "site"
    assert holding(site, "As shown, this page is not checked") == [f"{name}/index.html" for name in changed]
    assert holding(site, NOTE) == [f"{name}/index.html" for name in ("reference", "sign", "tags")]
    assert "week/same/" in (site / "tags/index.html").read_text(encoding="utf-8").partition("<article")[2]
    assert (tmp_path / "runs").read_text() == "x"


def test_the_command_pytest_and_the_build_see_the_same_pages(tmp_path):
    folder = tmp_path / "project"
    seen = ["a.md", "build/b.md", "index.md", ".well-known/c.md", "nested/d.md"]
    unseen = ["README.md", ".e.md", ".f/g.md", "templates/h.md", "parts/i.md", "j.draft.md", "K.MD"]
    files = {f"pages/{name}": "A 2-way tie at 7." for name in (*seen, *unseen)}
    files |= {
        "../shared/l.md": "A 2-way tie at 7.",
        "../shared/pyproject.toml": "",
        "pages/nested/pyproject.toml": "",
    }
    files["pyproject.toml"] = '[tool.mathlib]\nterms = ["2-way"]'
    (folder / "pages/nested").mkdir(parents=True)
    (folder / "pages/linked").symlink_to(tmp_path / "shared")
    (folder / "pages/nested/again").symlink_to(folder / "pages")
    config = {"docs_dir": "pages", "exclude_docs": "parts/\n!.well-known", "draft_docs": "*.draft.md"}
    printed = [build(folder, files, **config).stderr]
    for command in (
        ["mathlib", "check"],
        ["mathlib", "check", "."],
        ["pytest", "-p", "mathlib.authoring.pytest_plugin"],
    ):
        done = subprocess.run(
            [sys.executable, "-m", *command], cwd=folder, capture_output=True, encoding="utf-8"
        )
        printed.append(done.stdout.partition("short test summary")[0])
    for text in printed:
        assert sorted(re.findall(r"pages/(\S+):1: (\d) is not", text)) == [
            (name, "7") for name in sorted([*seen, "linked/l.md"])
        ]


def test_loops_that_mkdocs_would_never_leave_are_refused(tmp_path):
    (tmp_path / "docs").mkdir()
    for name in ("a", "b"):
        (tmp_path / "docs" / name).symlink_to(tmp_path / "docs")
    assert "docs/a and docs/b both link back" in build(tmp_path, {"docs/index.md": "Words."}).stderr


def test_folders_that_link_to_each_other_are_followed_once(tmp_path):
    for name, other in ("ab", "ba"):
        (tmp_path / "docs" / name).mkdir(parents=True)
        (tmp_path / "docs" / name / "link").symlink_to(tmp_path / "docs" / other)
    assert build(tmp_path, {"docs/a/index.md": "Seen twice."}).returncode == 0
    assert holding(tmp_path / "site", "Seen twice.") == ["a/index.html", "b/link/index.html"]


def test_settings_beside_the_configuration_reach_a_docs_folder_elsewhere(tmp_path):
    files = {"pyproject.toml": '[tool.mathlib]\nterms = ["2-way"]', "../text/index.md": "A 2-way tie."}
    assert build(tmp_path / "project", files, docs_dir="../text").returncode == 0
    command = [sys.executable, "-m", "mathlib", "check"]
    assert subprocess.run(command, cwd=tmp_path / "project").returncode == 0
    assert subprocess.run([*command, "-f", "project/mkdocs.yml"], cwd=tmp_path).returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="other systems keep their caches elsewhere")
def test_a_cache_that_cannot_be_made_gets_one_line(tmp_path):
    env = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "file")}
    built = build(tmp_path, {"file": "", "docs/index.md": "$x$"}, env)
    command = [sys.executable, "-m", "mathlib", "check"]
    checked = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", env=env)
    assert (built.returncode, checked.returncode, checked.stderr.count("\n")) == (1, 2, 1)
    for done in (built, checked):
        assert done.stderr.count(f"The cache folder {tmp_path}/file/mathlib cannot be made") == 1
        assert "Traceback" not in done.stderr


def test_a_build_refuses_to_send_an_excluded_module_to_the_browser(tmp_path):
    files = {"docs/index.md": "```python editable\nimport answers\n```", "docs/answers.py": "KEY = 'HUSH'"}
    done = build(tmp_path, files, exclude_docs="answers.py")
    assert done.returncode
    assert "although exclude_docs names it" in done.stderr
    assert holding(tmp_path / "site", "HUSH") == []
