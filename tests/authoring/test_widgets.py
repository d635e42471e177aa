"""The `widgets` setting: what it publishes, and what it says of a mistake."""

import pytest

from mathlib.authoring.render.assets import site_assets
from mathlib.authoring.report import PageError
from mathlib.authoring.settings import Settings, settings_for
from mathlib.authoring.toolchain import ToolchainError

FILES = {
    "dial.js": 'import { word } from "./word.js";\nexport const mount = (e) => e.append(word);',
    "word.js": 'export const word = "one";',
    "dial.css": ".ml-dial { margin: 2rem }",
    "idle.js": "export const start = 1;",
    "broken.js": "\nexport function mount( {",
    "unknown.js": 'export { mount } from "mathlib/nothing";',
    "heavy.py": "import pandas",
    "table.csv": "1",
    "secret.csv": "2",
}
CARD = '<div class="ml-widget" data-widget="dial">'


@pytest.fixture(autouse=True)
def files(project):
    for name, text in FILES.items():
        (project / name).write_text(text)


@pytest.mark.parametrize(
    "table",
    [
        'widgets = ["dial.js"]',
        'widgets.Dial.script = "dial.js"',
        'widgets.dial.scripts = "dial.js"',
        'widgets.dial.script = "dial.css"',
        'widgets.dial.python = ["dial/model.py"]',
        'widgets.dial.data = "table.csv"',
        'widgets.dial.data = ["../table.csv"]',
        'widgets.dial.data = ["/table.csv"]',
        'widgets.chart.script = "dial.js"',
        'widgets.example.script = "dial.js"',
    ],
)
def test_a_malformed_setting_is_refused_at_its_line(project, table):
    (project / "pyproject.toml").write_text(f"[tool.mathlib]\n{table}")
    with pytest.raises(PageError, match=r"pyproject\.toml:2: widgets must be"):
        settings_for(project / "page.md")


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ({"script": "absent.js"}, "widgets.dial.*no file absent.js"),
        ({"data": ["absent.csv"]}, "no file absent.csv"),
        ({"script": "idle.js"}, "must export a function named mount"),
        ({"script": "broken.js"}, r"broken\.js:2"),
        ({"script": "unknown.js"}, "There is no mathlib/nothing; import from mathlib/dom"),
        ({"python": ["heavy"]}, r"imports pandas \(through heavy.py\)"),
        ({"python": ["mathlib.losses.binary_cross_entropy"]}, "is no module"),
    ],
)
def test_a_widget_that_cannot_work_stops_the_build(project, table, words):
    with pytest.raises(ToolchainError, match=words):
        site_assets(Settings(project, widgets={"dial": table}), [])


def test_a_page_names_only_the_widgets_on_it(project):
    assets = site_assets(Settings(project, widgets={"dial": {"script": "dial.js", "style": "dial.css"}}), [])
    assert assets.head("", CARD).count("widgets/dial-") == 2
    assert "widgets/dial-" not in assets.head("", f"<code>&lt;{CARD[1:-1]}&gt;</code>")
    assert assets.undeclared(CARD + CARD.replace("dial", "dail") + '<a data-widget="collapse">') == ["dail"]
    assert not assets.runtime


def test_a_bundle_is_reused_until_a_file_that_it_imports_changes(project):
    settings = Settings(project, widgets={"dial": {"script": "dial.js"}})
    first = site_assets(settings, [])
    assert site_assets(settings, [], last=first).bundle is first.bundle
    (project / "word.js").write_text('export const word = "two";')
    assert b"two" in b"".join(site_assets(settings, [], last=first).bundle.files.values())


@pytest.mark.parametrize(
    ("before", "example", "sent", "refused"),
    [
        ("", "open('table.csv').read()", ["table.csv"], 0),
        ("", "import numpy as np\nnp.loadtxt('table.csv')", ["table.csv"], 0),
        ("open('table.csv').read(), open('secret.csv').read()", "1", [], 0),
        ("", "open('made.txt', 'w').close()\nopen('made.txt').read()", [], 0),
        ("", "open('secret.csv').read()", [], 1),
    ],
)
def test_an_example_sends_the_listed_files_that_it_reads(check, project, before, example, sent, refused):
    (project / "pyproject.toml").write_text('[tool.mathlib.widgets.example]\ndata = ["table.csv"]')
    report = check(f"```python\n{before}\n```\n\n```python editable\n{example}\n```")
    assert report.data == {project / name for name in sent}
    assert ["reads" in f.message and "secret.csv" in f.message for f in report.faults] == [True] * refused
