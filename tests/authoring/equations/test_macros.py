"""Macros are expanded once, and hide nothing from the checker."""

import random
import time

import pytest

from mathlib.authoring import fix
from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.read.macro_definitions import from_setting
from mathlib.authoring.equations.read.macros import expand

U = "u: u in reals(0.5, 3); v: v in reals(0.5, 3)"
SETUP = "```python\nrate, other = 0.25, 0.75\n```\n\n"


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        (r"\newcommand{\h}{\frac12}\h u", r"\frac12u"),
        (r"\newcommand*\p[2]{#2^{#1}}\p{a+b}c", "c^{a+b}"),
        (r"\newcommand{\n}[2][2]{|#2|_#1}\n{x}+\n[1]{y}", "|x|_2+|y|_1"),
        (r"\def\f#1#2{#1-#2}\f a{\f bc}", "a-b-c"),
        (r"\def\a{x}\a\renewcommand{\a}{y}\a\providecommand{\a}{z}\a", "xyy"),
        (r"\DeclareMathOperator*{\am}{arg\,min}\am_x", r"\operatorname*{arg\,min}_x"),
        (r"\def\a{\alpha}\def\b#1{\a#1}\b x", r"\alpha x"),
        (r"\def\a{x}\ab\\a", r"\ab\\a"),
        (r"\def\a{x+y}\def\b{\mathbf{z}}\frac\a\b\a\hat\b", r"\frac{x+y}{\mathbf{z}}x+y\hat{\mathbf{z}}"),
        (r"\let\old\vec\renewcommand{\vec}[1]{\old{#1}^T}\vec x", r"\vec{x}^T"),
        (r"\def\a#1{\def\b##1{#1##1}}\a x\b y", "xy"),
        (r"\def\a{\b}\def\b{x}\a", "x"),
        ("\\def\\a{x% a note }\n}\\a", "x\n"),
    ],
)
def test_expansion(tex, expected):
    assert expand(tex).tex == expected


def test_expansion_is_pure_and_every_copied_character_knows_its_place():
    macros, rng = from_setting({r"\p": "(#2 + #1)", r"\q": "#1#1"}), random.Random(0)

    def term(depth):
        if not depth:
            return (rng.choice("abc123"),) * 2
        (a, x), (b, y) = term(depth - 1), term(rng.randrange(depth))
        return rng.choice([(rf"\p{{{a}}}{{{b}}}", f"({y} + {x})"), (rf"\q{{{a}}}", x + x)])

    for written, expected in (term(4) for _ in range(50)):
        result = expand(written, macros)
        assert result.tex == expected
        assert all(
            written[at] == ("\\" if made else c)
            for c, at, made in zip(expected, result.origins, result.made, strict=True)
        )
    assert r"\z" in expand(r"\def\z{}", macros).macros.keys() - macros.keys()


@pytest.mark.parametrize(
    ("tex", "message"),
    [
        (r"\def\a{\a}\a", r"\a never ends"),
        (r"\def\a{x\b}\def\b{\a y}\a", "never ends"),
        (r"\def\a#1{#1#1}\a\a", r"\a never ends, or grows"),
        (r"\def\a#1{\a{#1#1}}\a x", "grows past the limit"),
        (r"\def\a#1{#1+#1}" + r"\a{" * 12 + "x" + "}" * 12, "past the limit"),
        (
            r"\def\a#1{((((#1))))}" + r"\a{" * 9 + "x" + "}" * 9,
            "expanded, this formula is past the limit of 30",
        ),
        (r"\def\a#1{#1}\a", "lacks an argument"),
        (r"\def\a#1{#1}{\a}", "lacks an argument"),
        (r"\newcommand{\a}{x", "never closed"),
        (r"\newcommand{\a}{#1}", "uses #1"),
        (r"\newcommand{\a}[x]{y}", "from 0 to 9"),
        (r"\newcommand{a}{y}", "cannot name a macro"),
        (r"\def\label{}", "cannot be defined anew"),
        (r"\def\a(#1){#1}", "only #1, #2"),
        (r"\edef\a{=}", "is not read"),
    ],
)
def test_a_faulty_macro_is_a_quick_error(tex, message):
    start = time.process_time()
    with pytest.raises(FormulaError) as error:
        expand(tex)
    assert message in str(error.value)
    assert time.process_time() - start < 1


@pytest.mark.parametrize(
    ("definition", "right", "wrong"),
    [
        (r"\newcommand{\half}{\frac{1}{2}}", r"\half u + \half u = u", r"\half u + \half u = 2u"),
        (r"\def\same{=}", r"u + u \same 2u", r"u + u \same u"),
        (r"\def\claim#1{(u + v)^2 = u^2 + #1 + v^2}", r"\claim{2uv}", r"\claim{uv}"),
        (r"\renewcommand{\le}{\ge}", r"u + v \le u", r"u \le u + v"),
        (r"\DeclareMathOperator{\sgn}{sign}", r"\sgn(u) = 1", r"\sgn(-u) = 1"),
    ],
)
def test_the_expansion_is_what_is_checked(judge, definition, right, wrong):
    assert judge(U, f"${definition}$\n\nSo ${right}$.") == []
    assert [f.split(":")[0] for f in judge(U, f"${definition}$\n\nSo ${wrong}$.")] == ["15"]


def test_a_macro_holds_only_below_its_definition(faults):
    (fault,) = faults("$\\mine$\n\n$\\def\\mine{x}$ $\\mine$")
    assert fault.startswith("1: ")
    assert "Undefined control sequence" in fault


def test_a_number_in_a_macro_is_checked_where_it_is_used(faults):
    page = SETUP + "$\\def\\lr{0.25}$\n\nIt is $\\lr$"
    assert faults(page + "<!--= rate -->.", alter=True) == []
    assert faults(page + ".")[0].startswith("7: 0.25 is not checked")
    assert faults(page + "<!--= other -->.")[0].startswith("7: written 0.25")


def test_definitions_alone_claim_nothing(check):
    report = check("$$\n\\def\\a{3 = 4}\n\n\\newcommand{\\b}{5} % later\n$$\n\n```math\n\\def\\c{7}\n```\n")
    assert (report.faults, report.checks) == ([], {})


def test_faults_keep_their_line(judge):
    head = (
        "$$\\def\\padded#1{#1 + 0 + 0 + 0 + 0}\n\\def\\nil#1{}$$\n\n$$\n\\padded{u} \\nil{\n\n} = \\padded{\n"
    )
    (unread,) = judge(U, head + "w}\n$$")
    assert unread.startswith("20: w is not declared")
    assert judge(U, head + "u}\n$$\n\nThen 17.")[0].startswith("23: 17 is not checked")
    assert judge(U, head + "u}\n\\nosuch\n$$<!--stated: a test -->")[0].startswith("21: ")


def test_marks_follow_their_numbers_through_a_macro(faults):
    page = SETUP + "$\\def\\swap#1#2{[#2, #1]}\\def\\drop#1{x}$\n"
    assert faults(page + r"$\swap{0.25<!--= rate -->}{0.75<!--= other -->}$", alter=True) == []
    assert len(faults(page + r"$\swap{0.25<!--= other -->}{0.75<!--= rate -->}$")) == 2
    assert "mark is lost" in faults(page + r"$\drop{0.25<!--= rate -->}$")[0]


def test_fix_rewrites_what_the_author_typed_and_never_a_macro(check, project):
    page = SETUP + (
        "$\\def\\lr{0.21}\\def\\b#1{\\mathbf{#1}}$ First it is $\\b{%s}$<!--= rate -->.\n\n"
        "Then $\\b{x}$, and it is %s<!--= other -->.\n\nLast it is $\\lr$<!--= rate -->.\n\n```pycon\n>>> rate\n%s\n```\n"
    )
    fix.apply(check(page % ("0.22", "0.71", "0.25")).edits)
    assert (project / "page.md").read_text() == page % ("0.25", "0.75", "0.25")
    fix.apply(check(page % ("0.25", "0.75", "9")).edits)
    assert (project / "page.md").read_text() == page % ("0.25", "0.75", "0.25")


def test_alter_finds_a_slip_inside_a_macro(judge):
    assert judge(U, r"$\def\sq#1{(#1)^2}$ $\sq{u + v} = u^2 + 2uv + v^2$", alter=True) == []
    assert "still passes" in judge(U, r"$\def\big{u + v + 1}$ $\big > u$", alter=True)[0]


def test_the_sites_macros_hold_in_symbols_and_formulas(check, faults, project):
    (project / "pyproject.toml").write_text(
        "[tool.mathlib.macros]\n'\\vx' = '\\mathbf{x}'\n'\\norm' = '\\lVert #1 \\rVert'\n'\\five' = '5'\n"
    )
    fence = "```symbols\n\\vx | a vector, of size $\\norm{\\vx}$ | x in reals(shape=3)\n```\n\n"
    report = check(fence + r"$\norm\vx^2 = \mathbf{x}^\top \vx$")
    assert report.faults == []
    (row,) = report.outputs[0][0].data
    assert (row["tex"], row["meaning"]) == (r"\mathbf{x}", r"a vector, of size $\lVert \mathbf{x}\rVert$")
    assert len(faults(fence + r"$\norm\vx = \vx^\top \vx$")) == 1
    assert "5 would go unchecked" in faults("```symbols\nx | near $\\five$ | x in reals()\n```")[0]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("RR = 'x'", "cannot name"),
        ("'\\a' = '{x'", "braces"),
        ("'\\a' = 'x}{'", "braces"),
        ("'\\a' = \"\\frac12\"", "single quotes"),
    ],
)
def test_a_faulty_setting_is_reported_on_its_line(faults, project, line, message):
    (project / "pyproject.toml").write_text(f"[tool.mathlib.macros]\n'\\ok' = 'x'\n{line}\n")
    (fault,) = faults("Text.")
    assert fault.startswith("3: in macros")
    assert message in fault


@pytest.mark.parametrize("mark", ["", "\n<!--stated: a test -->", "<!--= x -->"])
@pytest.mark.parametrize(
    "tex",
    ["3 + " * 50_000 + "3 = 3", "3+" * 2000 + "3", "{" * 40 + "3" + "}" * 40, r"\left." * 40 + "3" + r"\right." * 40, r"\text{" + "3 " * 20_000 + "}", r"\def\a{3\a}\a"],
    ids=["long", "tokens", "groups", "delimiters", "words", "endless"],
)  # fmt: skip
def test_a_formula_past_a_limit_is_one_fault(check, tex, mark):
    (fault,) = check(f"Text.\n\n$$ {tex} $${mark}\n\nMore text.").faults
    assert fault.place.line == 3
    assert "past the limit" in fault.message or "never ends" in fault.message


def test_a_page_of_growing_macros_stops_early(faults):
    found = faults("$\\def\\a#1{\\a{#1#1}}$\n\n" + "$\\a x$ " * 2000)
    assert len(found) == 2
    assert "no formula below is read" in found[1]
