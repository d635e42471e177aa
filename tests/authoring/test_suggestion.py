"""`mathlib check --suggest`, and the benchmark that rests on it."""

from mathlib.cli import main
from tests.benchmarks.notation import measure

LEAST_SQUARES = r"""
Let $L = \frac12 \lVert \mathbf{X}\mathbf{w} - \mathbf{y} \rVert^2$.

$$ \nabla_{\mathbf{w}} L = \mathbf{X}^\top(\mathbf{X}\mathbf{w} - \mathbf{y}) $$

$$ \sum_{k=1}^n k = \frac{n(n+1)}{2} $$

$$ \mathbb{E}[Z^2] = \operatorname{Var}(Z) + \mathbb{E}[Z]^2 $$
"""


def suggested(project, capsys, text):
    page = project / "draft.md"
    page.write_text(text)
    before = set(project.rglob("*"))
    assert main(["check", "--suggest", str(page)]) == 0
    assert (page.read_text(), set(project.rglob("*"))) == (text, before)
    return capsys.readouterr().out


def test_with_the_fence_pasted_a_right_page_passes_and_a_wrong_one_fails(project, capsys, faults):
    fence = suggested(project, capsys, LEAST_SQUARES)
    assert "L | what its formula defines |\n" in fence
    assert faults(fence + LEAST_SQUARES) == []
    for right, wrong in [(r"\mathbf{X}^\top", r"\mathbf{X}"), ("n+1", "n-1"), ("(Z) +", "(Z) + 1 +")]:
        assert len(faults(fence + LEAST_SQUARES.replace(right, wrong))) == 1


def test_only_what_is_undeclared_is_suggested(project, capsys):
    page = "```symbols\nu | a number | u in reals()\n```\n\n$$ u + v = v + u $$\n"
    assert suggested(project, capsys, page).splitlines()[2:] == ["v | a number | v in reals()", "```"]
    assert suggested(project, capsys, page.replace("v", "u")) == "No symbol is undeclared.\n"


def test_code_that_is_left_to_the_author_does_not_pass(project, capsys, faults):
    page = r"$$ p(y \mid x) = \frac{p(x \mid y) p(y)}{p(x)} $$" + "\n\n$$ w \\leftarrow w - 1 $$\n"
    fence = suggested(project, capsys, page)
    assert "p_y_given_x(x1, x2) = ..." in fence
    found = faults(f"{fence}\n{page}")
    assert len(found) == 2
    assert [fault for fault in found if "has no value" not in fault] == []


def test_what_no_declaration_mends_is_named_with_its_line(project, capsys):
    assert r"draft.md:3: the checker cannot read \circ" in suggested(
        project, capsys, "A\n\n$f \\circ g = h$\n"
    )


def test_the_page_is_not_run(project, capsys):
    suggested(project, capsys, f"```python\nopen({str(project / 'ran')!r}, 'w')\n```\n\n$u + u = 2u$\n")
    assert not (project / "ran").exists()


def test_the_benchmark_counts_displays_and_groups_the_causes(tmp_path):
    (tmp_path / "text.md").write_text(
        "$$ a + b = b + a $$\n\n```{math}\n:label: one\n\nx^2\n```\n\n$$ f \\circ g = h $$\n\n"
        "$$ u \\circ v = w $$\n\n"
        "```python\n'$$ not = math $$'\n```\n"
    )
    counts, causes = measure(tmp_path)
    assert counts == {"all": 4, "all read": 2, "claims": 3, "claims read": 1}
    assert [len(places) for places in causes.values()] == [2]
