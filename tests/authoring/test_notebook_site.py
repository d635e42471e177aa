"""A notebook in a built site: its addresses, mkdocs-jupyter's settings, and its download."""

import re
import subprocess
import sys

import nbformat
import pytest
import yaml
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output, new_raw_cell

DOT = '<svg xmlns="http://www.w3.org/2000/svg"/>'
CHART = """import altair, pandas
marks = pandas.DataFrame({"name": ["HU" + "SH"], "mark": [5]})
altair.Chart(marks).mark_point().encode(x="mark")"""
# Plotly is no dependency, so this stands for as much of it as the site relies on.
FIGURE = """import plotly
display({"application/vnd.plotly.v1+json": {"data": [{"type": "%s", "name": "</script>"}]}}, raw=True)"""
PLOTLY = {"plotly/__init__.py": "__version__ = '1.2'", "plotly/package_data/plotly.min.js": "// draws"}


def book(*cells):
    kernel = {"name": "python3", "language": "python", "display_name": "Python"}
    return nbformat.writes(new_notebook(cells=list(cells), metadata={"kernelspec": kernel}))


def build(folder, files, hooks=(), **options):
    plugins = [{"mkdocs-jupyter": {"cache": False, "include_source": True, **options}}, "mathlib"]
    config = {"site_name": "S", "theme": {"name": "material", "font": False}, "plugins": plugins}
    config["hooks"] = list(hooks)
    for name, text in {**files, "mkdocs.yml": yaml.safe_dump(config)}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    command = [sys.executable, "-m", "mkdocs", "build", "--strict"]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=300)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notebooks")
    tags = "<img src='dot.svg' alt='new'> <img src='../dot.svg' alt='old'> <a href=slow.ipynb#top>on</a>"
    symbols = "```symbols\nx | any number | x in reals()\n```\n\n$$\nx + x = 2x\n$$"
    main = book(
        new_raw_cell("---\ntitle: By front matter\n---"),
        new_markdown_cell(f"# Heading\n\n## Kept\n\n### Deep\n\n{tags} `<img src='dot.svg'>`"),
        new_markdown_cell("![Pasted](attachment:a.svg)", attachments={"a.svg": {"image/svg+xml": DOT}}),
        new_code_cell("print(file=open('runs', 'a'))\nn = 6\nn", outputs=[new_output("stream", text="OLD")]),
        new_markdown_cell(f"It is 6<!--= n -->,\n<!--assert n > 5 -->\nas said.\n\n{symbols}"),
        new_code_cell(
            "from IPython.display import *\ndisplay(Math('y'), HTML('<img src=\"dot.svg\" id=out>'))"
        ),
        new_code_cell(CHART),
        new_code_cell(FIGURE % "heatmap"),
        new_code_cell("1 / 0", metadata={"tags": ["raises-exception"]}),
    )
    slow = book(
        new_markdown_cell("# Top"), new_code_cell("1 / 0", outputs=[new_output("stream", text="SAVED")])
    )
    files = {"docs/a/main.ipynb": main, "docs/a/slow.ipynb": slow, "docs/a/dot.svg": DOT, **PLOTLY}
    done = build(folder, files, execute=True, execute_ignore=["slow.ipynb"], toc_depth=2)
    assert done.returncode == 0, done.stderr
    return folder / "site"


@pytest.fixture(scope="module")
def page(site):
    return (site / "a/main/index.html").read_text(encoding="utf-8")


def test_the_code_runs_once(site):
    assert (site.parent / "docs/a/runs").read_text() == "\n"


def test_addresses_start_from_the_notebooks_folder(page):
    for part in (
        "\"../dot.svg\" alt='new'",
        "'../dot.svg' alt='old'",
        '"../dot.svg" id=out',
        '"../slow/#top"',
    ):
        assert part in page
    assert "&lt;img src='dot.svg'&gt;" in page
    assert 'alt="Pasted" src="data:image/svg+xml;base64,' in page


def test_front_matter_and_settings_are_honored(site, page):
    assert "<title>By front matter" in page
    assert ('href="#kept"' in page, 'href="#deep"' in page) == (True, False)
    slow = (site / "a/slow/index.html").read_text(encoding="utf-8")
    assert "SAVED" in slow
    assert "This page is not checked" in slow


def test_the_site_serves_plotlys_own_script(site, page):
    (address,) = re.findall(r'modulepreload" href="([^"]*plotly[^"]*)"', page)
    assert (site / "a/main" / address).read_text() == "// draws"
    assert '"name":"\\u003c/script>"' in page


def test_the_download_has_the_checked_outputs_and_no_marks(site):
    text = (site / "a/main/main.ipynb").read_text(encoding="utf-8")
    download = nbformat.reads(text, 4)
    nbformat.validate(download)
    assert download.cells[4].source == "It is 6,\nas said.\n\n\n$$\nx + x = 2x\n$$"
    outputs = [output for cell in download.cells for output in cell.get("outputs", [])]
    assert [output.get("text") or output.get("ename") or next(iter(output.data)) for output in outputs] == [
        *("6\n", "text/latex", "text/html", "image/svg+xml"),
        *("application/vnd.plotly.v1+json", "ZeroDivisionError"),
    ]
    assert not re.search("OLD|HUSH", text)


def test_a_missing_picture_and_a_map_from_elsewhere_do_not_build(tmp_path):
    cells = new_markdown_cell("<img src='gone.png'>"), new_code_cell(FIGURE % "scattermap")
    done = build(tmp_path, {"docs/a.ipynb": book(*cells), **PLOTLY})
    assert done.returncode
    assert "shows gone.png" in done.stderr
    assert "another host" in done.stderr


@pytest.mark.parametrize(("ignore", "title"), [(False, "Heading"), (True, "File name")])
def test_the_heading_is_the_title_unless_the_settings_say_otherwise(tmp_path, ignore, title):
    files = {"docs/file-name.ipynb": book(new_markdown_cell("# Heading"))}
    assert build(tmp_path, files, ignore_h1_titles=ignore).returncode == 0
    assert f"<title>{title} - S" in (tmp_path / "site/file-name/index.html").read_text(encoding="utf-8")


GITHUB = """Steps:
- one
- two
  - nested

Table:
|a|b|
|-|-|
|x|y|

~~struck~~ https://example.org and $u
- v$

```text
Code:
- stays
<div>

```

<div class="alert">

_Note_ here

</div>"""


def test_markdown_cells_show_as_in_jupyter_and_other_pages_as_before(tmp_path):
    cells = [new_markdown_cell(GITHUB), new_markdown_cell("1. First"), new_code_cell("x = 1")]
    cells += [new_markdown_cell("2. Second"), new_raw_cell("*raw* <text>")]
    done = build(tmp_path, {"docs/a.ipynb": book(*cells), "docs/z.md": "~~struck~~"})
    assert done.returncode == 0, done.stderr
    page = (tmp_path / "site/a/index.html").read_text(encoding="utf-8")
    for part in (
        *("<li>one</li>", "<li>two<ul>", "<td>y</td>", "<del>struck</del>", 'href="https://example.org"'),
        *("Code:\n- stays\n&lt;div&gt;", "<em>Note</em>", '<ol start="2">', "*raw* &lt;text&gt;"),
    ):
        assert part in page
    assert "other plugins add" not in page
    assert "~~struck~~" in (tmp_path / "site/z/index.html").read_text(encoding="utf-8")
    download = nbformat.read(tmp_path / "site/a/a.ipynb", 4)
    assert [cell.source for cell in download.cells] == [cell.source for cell in cells]


@pytest.mark.parametrize(("edit", "builds"), [(".replace('SOLUTION', '')", False), (" + ' More.'", True)])
def test_what_a_hook_takes_out_of_a_notebook_is_not_published_unnoticed(tmp_path, edit, builds):
    files = {
        "docs/a.ipynb": book(new_markdown_cell("# A\n\nThe SOLUTION is this.")),
        "hook.py": f"def on_page_markdown(markdown, **_):\n    return markdown{edit}\n",
    }
    done = build(tmp_path, files, hooks=["hook.py"])
    assert (done.returncode == 0) == builds
    assert ("would be published all the same" in done.stderr) != builds
