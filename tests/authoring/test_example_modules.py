"""Which of the author's modules an editable example sends to the browser."""

import pytest

FILES = {
    "tools.py": "import base\ndef later():\n    import late\nif __name__ == '__main__':\n    import key",
    "base.py": "",
    "late.py": "",
    "key.py": "",
    "kit/__init__.py": "",
    "kit/part.py": "",
    "folder/inner.py": "",
    "tables.py": "def load():\n    import heavy",
    "heavy.py": "import pandas",
}


@pytest.fixture(autouse=True)
def modules(project):
    for name, text in FILES.items():
        (project / name).parent.mkdir(exist_ok=True)
        (project / name).write_text(text)


@pytest.mark.parametrize(
    ("before", "example", "sent"),
    [
        ("", "import tools", "tools.py base.py"),
        ("", "import tools\ntools.later()", "tools.py base.py late.py"),
        ("import tools, key\ntools.later()", "import tools", "tools.py base.py"),
        ("", "if False:\n    import key", ""),
        ("", "import importlib\nimportlib.import_module('late')", "late.py"),
        ("import kit", "from kit import part", "kit/__init__.py kit/part.py"),
        ("import folder.inner", "import folder.inner", "folder/inner.py"),
        ("", "import tables", "tables.py"),
    ],
)
def test_only_what_the_run_imports_is_sent(check, project, before, example, sent):
    after = "```python\nimport kit.part\nkit.part.__name__\n```"
    report = check(f"```python\n{before}\n```\n\n```python editable\n{example}\n```\n\n{after}")
    assert report.faults == []
    assert report.modules == {name: project / name for name in sent.split()}


def test_an_example_does_not_see_what_the_page_did_to_a_module(faults):
    page = (
        "```python\nimport base\nbase.k = 1\n```\n\n"
        "```python editable\nimport base\nfresh = not hasattr(base, 'k')\n```\n\n"
        "```python\nimport base\nassert example.fresh and base.k\n```"
    )
    assert faults(page) == []


def test_a_module_that_the_run_reaches_must_work_in_the_browser(faults):
    (fault,) = faults("```python editable\nimport tables\ntables.load()\n```")
    assert "imports pandas (through heavy.py)" in fault


def test_two_modules_of_one_name_are_a_fault(checker, project):
    for folder, text in (("a", "k = 1"), ("b", "k = 1"), ("c", "k = 2")):
        (project / folder).mkdir()
        (project / folder / "own.py").write_text(text)
        (project / folder / "page.md").write_text("```python editable\nimport own\n```")
    results = checker.check([project / folder / "page.md" for folder in "abc"])
    assert [len(result.report.faults) for result in results] == [0, 0, 1]
    assert "only one own.py" in results[2].report.faults[0].message


@pytest.mark.parametrize(
    ("fence", "excluded", "count"),
    [
        ("python editable", "answers.py", 1),
        ("python editable", "private/", 1),
        ("python editable", "other.py", 0),
        ("python", "answers.py", 0),
    ],
)
def test_an_example_cannot_publish_what_exclude_docs_names(faults, project, fence, excluded, count):
    (project / "mkdocs.yml").write_text(f"site_name: S\nexclude_docs: {excluded}")
    (project / "docs/private").mkdir(parents=True)
    (project / "docs/private/answers.py").write_text("")
    (project / "docs/front.py").write_text("import private.answers")
    found = faults(f"```{fence}\nimport front\n```", "docs/page.md")
    assert ["answers.py, which would publish it" in fault for fault in found] == [True] * count
