"""What a page does not require is counted, and what it marks or declares is checked all the same."""

import pytest

from mathlib.authoring.render.page import foot_html
from mathlib.authoring.report import counts
from mathlib.cli import main

NOTHING = "---\nrequire: []\n---\n"
DECLARED = "```symbols\nt | a time | t in reals(1, 4)\n```\n\n"
LOOSE = "It took 37 days, and $q = r^2$.\n"


@pytest.mark.parametrize(
    ("required", "expected"),
    [
        ('["numbers", "formulas"]', ["37 is not checked", "q is not declared"]),
        ('["numbers"]', ["37 is not checked"]),
        ('["formulas"]', ["q is not declared"]),
        ("[]", []),
    ],
)
def test_the_setting_and_the_front_matter_say_what_is_a_fault(faults, project, required, expected):
    on_page = faults(f"---\nrequire: {required}\n---\n{LOOSE}")
    (project / "pyproject.toml").write_text(f"[tool.mathlib]\nrequire = {required}\n")
    for found in (on_page, faults(LOOSE)):
        assert sorted(fault.split(": ")[1].split(";")[0] for fault in found) == expected


def test_a_page_can_require_more_than_its_site(faults, project):
    (project / "pyproject.toml").write_text("[tool.mathlib]\nrequire = []\n")
    assert len(faults(f"---\nrequire: [numbers]\n---\n{LOOSE}")) == 1


@pytest.mark.parametrize("value", ['"numbers"', '["number"]', "false", '[["numbers"]]'])
def test_a_misspelled_requirement_waives_nothing(faults, project, value):
    found = faults(f"---\nrequire: {value}\n---\n{LOOSE}")
    assert found[0].startswith("2: require must be a list")
    assert len(found) == 3
    (project / "pyproject.toml").write_text(f"[tool.mathlib]\nrequire = {value}\n")
    assert faults("Text.")[0].startswith("2: require must be a list")


@pytest.mark.parametrize(
    ("page", "right", "wrong"),
    [
        ("```python\nn = 6 * 7\n```\n\nOf 90, there are @<!--= n -->.", "42", "43"),
        ("```python\nn = 6 * 7\n```\n\nMany.<!--assert n > @ -->", "40", "50"),
        ("```python\nn = 6 * 7\n```\n\nSo $N = @$<!--= n -->.", "42", "43"),
        ("```python\na, b = 6 * 7, 5 * 9\n```\n\nSo 42<!--= a --> @ 45<!--= b -->.", "and", ">"),
        ("```python\nn = 6 * 7\n```\n\n```pycon\n>>> n\n@\n```", "42", "43"),
        ("```python setup\n1 / @\n```", "1", "0"),
        (DECLARED + "Here $q = r$, and $t \\cdot t = t^@$.", "2", "3"),
        (DECLARED + "$$\n(t + 1)^2 = t^2 + @ + 1\n$$", "2t", "t"),
        (DECLARED + "If $t > @$, then $t^2 > 4$.", "2", "1"),
        (DECLARED + "So $t + t = @$.", "2t", "2t \\star\\star"),
        (DECLARED + "So $3 + 4 = @$.", "7", "8"),
        (DECLARED + "It is $@$<!--is 2 * t -->.", "t + t", "t + q"),
        ("```python @\n1 / 0\n```", "file=a.py", "editible"),
        ("A formula, $@$.", "\\frac{a}{b}", "\\fraq{a}{b}"),
        ("A formula, $a + b@.", "$", ""),
        ("Text.<!-- @ -->", "stats on the way", "quotd: a book"),
        ("Text.<!-- @ -->", "assets go here", "asert n > 1"),
    ],
)
def test_what_is_marked_declared_or_broken_still_fails(faults, page, right, wrong):
    assert faults(NOTHING + page.replace("@", right)) == []
    assert faults(NOTHING + page.replace("@", wrong))


@pytest.mark.parametrize("tex", ["t = q", "t \\star\\star 1 = r", "e = 1", "\\sum_k q_k = t"])
def test_an_undeclared_symbol_leaves_its_formula_unchecked(check, tex):
    report = check(f"{NOTHING}{DECLARED}So ${tex}$.")
    assert not report.faults
    assert (counts([report])["formula waived"], counts([report])["formula checked"]) == (1, 0)


def test_an_unchecked_formula_hides_no_required_number(faults):
    assert "344 is not checked" in faults("---\nrequire: [numbers]\n---\nWe have $n = 344$.")[0]


def test_plain_python_runs_only_once_the_page_checks_something(check, project):
    page = NOTHING + "```python\nopen('ran', 'w').close()\n```\n"
    assert counts([check(page)])["block waived"] == 1
    assert not (project / "ran").exists()
    assert counts([check(f"{page}\n{DECLARED}")])["block waived"] == 0
    assert (project / "ran").exists()


@pytest.mark.parametrize(
    "page",
    ["Note that 3 < 5.", "So $a$ = $b$.", "```text\n>>> 1\n2\n```", "The sign $ ends it, as $a$ says."],
)
def test_a_fault_that_only_guards_a_check_is_counted_instead(check, page):
    assert check(page).faults
    report = check(NOTHING + page)
    assert not report.faults
    assert counts([report])["claim waived"] == 1


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("[//]: # (once $a &#40; 45$)", "[//] # (once $a &#40; 45$)"),
        ("It ends in <STOP\\>.", "It ends in <STOP>."),
        ("Call $\\text{find_root}$.", "Call $\\text{find^root}$."),
        ("<form><textarea>\n```c\n45\n```</textarea></form>", "<form>\n```c\n45\n```</form>"),
    ],
)
def test_markup_that_shows_rightly_is_no_fault(faults, right, wrong):
    assert faults(right) == []
    assert faults(wrong)


def test_the_foot_the_list_and_the_totals_name_what_is_left(checker, project, capsys):
    page = project / "page.md"
    page.write_text(f"{NOTHING}{LOOSE}\n```python\nfit(model)\n```\n")
    left = "not checked: 1 number, 1 formula, 1 code block"
    assert left in foot_html(checker.check([page])[0], None)
    assert main(["check", "--unchecked", str(page)]) == 0
    *listed, total = capsys.readouterr().out.splitlines()
    assert [line.partition("page.md:")[2] for line in listed] == [
        "4: number: 37",
        "4: formula: q = r^2",
        "6: code block: fit(model)",
    ]
    assert left in total


@pytest.mark.parametrize("line", ["requires: [numbers]", "Required: formulas", "time-limit: 5"])
def test_a_near_miss_for_a_setting_is_a_fault(faults, project, line):
    (project / "pyproject.toml").write_text("[tool.mathlib]\nrequire = []\n")
    [fault] = faults(f"---\n{line}\n---\nText.")
    assert fault.startswith(f"2: {line.partition(':')[0]} is no setting")
    assert faults("---\nrequires: [complex numbers]\n---\nText.") == []


def test_the_nearest_meta_file_says_what_a_folder_requires(faults, project):
    (project / "mkdocs.yml").write_text("site_name: S\nplugins: [{meta: {meta_file: all.yml}}]")
    (project / "docs/a").mkdir(parents=True)
    (project / "docs/all.yml").write_text("require: []")
    (project / "docs/a/all.yml").write_text("require: [numbers]")
    assert faults(LOOSE, "docs/page.md") == faults(NOTHING + LOOSE, "docs/a/page.md") == []
    assert "37 is not checked" in "".join(faults(LOOSE, "docs/a/b/page.md"))
    (project / "docs/all.yml").write_text("tags: [a]\nrequires: []")
    assert faults("Text.", "docs/page.md")[0].startswith("2: requires is no setting")
