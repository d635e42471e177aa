"""Displays are found and typeset however they are laid out."""

import pytest

from mathlib.authoring.render.typesetter import formula_job

STATED = "\n<!--stated: a test -->\n"
ROWS = {
    "eqnarray": r"a &=& b \\ && + c",
    "eqnarray*": r"a &=& b \nonumber \\[2pt] &\le& c",
    "align": r"a &= b \\ &= \begin{bmatrix} c & d \cr e & f \end{bmatrix}",
    "flalign*": r"a &= b & c &= d",
    "alignat": r"{2} a &= b & c &= d",
    "gather": r"a = b \\ c = d",
    "multline": r"a + b \\ \shoveright{+ c = d}",
    "equation": r"\begin{split} a &= b \\ &= c \end{split}",
    "displaymath": r"a = b \mbox{ if $c$}",
    "aligned": r"a &= b \cr &= c",
}


@pytest.mark.parametrize("around", ["{}", "$$\n{}\n$$", r"\[{}\]"])
def test_every_layout_is_typeset(check, around):
    displays = (around.format(f"\\begin{{{name}}}{rows}\n\\end{{{name}}}") for name, rows in ROWS.items())
    report = check("\n".join(display + STATED for display in displays))
    assert report.faults == []
    assert [c.status for c in report.checks.values()] == ["stated"] * len(ROWS)


@pytest.mark.parametrize(
    "tex", [r"a \\ b", r"a \cr b", r"a &= b \\ &= c", r"\begin{align} a \\ b \end{align}"]
)
def test_rows_are_rows_and_have_no_numbers_of_their_own(checker, tex):
    html = checker.typesetter.html(formula_job(tex, display=True))
    assert html.count("<mtr>") == 2
    assert "eqn-num" not in html


@pytest.mark.parametrize(
    "display",
    [
        "$$\n\n1 + 1\n\n    = N\n\n$$",
        "$$ 1 + 1\n\n= N \\quad \\text{by plain counting} $$ and so on.",
        "> $$\n> 1 + 1\n>\n> = N\n> $$",
        "\\[\n1 + 1\n\n= N\n\\]",
        "\\begin{align}\n1 + 1\n\n&= N\n\\end{align}",
        "$$\n1 + 1 = N\n\n$$\n$$\n2 = 1 + 1\n$$",
    ],
)
def test_a_blank_line_may_stand_inside_a_display(faults, display):
    assert faults(display.replace("N", "2") + "\n\nText, and $$ x $$.") == []
    (fault,) = faults(display.replace("N", "1"))
    assert "untypeset" not in fault


@pytest.mark.parametrize(
    "below",
    [
        "",
        "$$ x $$",
        "$$\nx\n$$",
        "Some more words.\n\n$$\nx\n\n$$",
        "and\n\n$$\nx\n\n$$",
        "```python\nx = 1\n```\n\n$$ x $$",
    ],
)
def test_an_unclosed_display_is_one_fault(faults, below):
    assert faults(f"Text.\n\n$$\n\\alpha = 3 \\beta\n\n{below}\n") == [
        "3: this formula would be left untypeset; close it with $$"
    ]


@pytest.mark.parametrize(
    ("unicode", "latex"),
    [
        ("x²", "x^2"),
        ("x⁵", "x^5"),
        ("x⁻¹", "x^{-1}"),
        ("x₅", "x_5"),
        ("x⁽³⁾", "x^{(3)}"),
        ("¾x", r"\frac34 x"),
        ("½x", r"\frac12 x"),
        ("√2", r"\sqrt2"),
        ("2π", r"2\pi"),
        (r"x\text{ m}³", r"x\text{ m}^3"),
    ],
)
def test_unicode_needs_the_marks_that_latex_does(faults, unicode, latex):
    assert len(faults(f"It is ${unicode}$.")) == len(faults(f"It is ${latex}$."))


def test_a_raised_number_can_be_bound(faults):
    page = "```python\nn = {}\n```\n\nIt grows as $x⁵$<!--= n -->."
    assert faults(page.format("2 + 3"), alter=True) == []
    assert "written ⁵" in faults(page.format("2 + 2"))[0]
