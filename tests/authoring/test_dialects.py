"""MyST and Quarto pages are checked as their own generators would show them."""

import pytest

from mathlib.cli import main

CELL = "```{code-cell} ipython3\n:tags: [hide-input]\n\nn = 6 * 7\n```\n\n"
CHUNK = "```{python}\n#| label: fig-count\nn = 6 * 7\n```\n\n"
DECLARED = "```symbols\nt | a time | t in reals(1, 4)\n```\n\n"
BOUND = ("42<!--= n -->", "43<!--= n -->")
MYST = [
    (CELL + "It is ¤.", *BOUND),
    ("```{code-cell}\n---\ntags: [a,\n  b]\nmystnb:\n  width: 300\n---\n1 / ¤\n```", "1", "0"),
    (":::{code-cell} python\n1 / ¤\n:::", "1", "0"),
    ("- ```{code-cell}\n  1 / ¤\n  ```", "1", "0"),
    ("```{code-cell}\n:tags: [¤]\n1 / 0\n```", "skip-execution", "hide-cell"),
    ("```{code-cell}\n:tags: [¤]\n1 / 0\n```", "raises-exception", "hide-cell"),
    ("```{code-cell} ¤\n1\n```", "python", "julia"),
    ("```{code-cell}\n¤\n```", "1", ":load: other.py"),
    ("---\nrequire: []\n---\n```¤\n1 / 0\n```", "python", "{python}"),
    ("```¤\nx <- 1\n```", "r", "{r}"),
    ("```¤\nIt is 45.\n```", "{code-block} rst", "{eval-rst}"),
    ("---\nrequire: []\n---\n```{code-cell}\n1 / ¤\n```\n\n```python\nfit(model)\n```", "1", "0"),
    (DECLARED + "```{math}\n:label: eq-3\n:nowrap:\n\nt t = t^¤\n```\n\nSee {eq}`eq-3`.", "2", "3"),
    (DECLARED + "```{math} t t = t^¤\n```", "2", "3"),
    (DECLARED + "(part-7)=\n## Squares\n\n$$\nt t = t^¤\n$$ (square-7)\n\nSee {ref}`part-7`.", "2", "3"),
    (DECLARED + "So {math}`t t = t^¤`.", "2", "3"),
    (CELL + "```{note}\n:class: w-75\nIt is ¤.\n```", *BOUND),
    (CELL + "```{admonition} All ¤ of them\nText.\n```", *BOUND),
    (CELL + "::::{tab-set}\n:::{tab-item} A\n````{own}\n```c\n45\n```\nIt is ¤.\n````\n:::\n::::", *BOUND),
    (CELL + "```{figure} plot-12.png\n:width: 80%\n:alt: ¤ dots\n\nDots.\n```", *BOUND),
    (CELL + "% 45 is a comment\n\n+++\n\nSee {doc}`¤ cases <part-45>`.", "the", "45"),
    ("```{note}\n---\n¤\n---\nText.\n```", "name: a-45", "It is 45."),
    ("````{exercise}\n```{code-cell}\n1 / ¤\n```\n````", "1", "0"),
    ("````markdown\n```{code-cell}\n1 / 0\n```\n````\n\n¤", "Text.", "% 45 shows here."),
    ("<!--\n```{code-cell}\n1 / 0\n```\n-->\n\n" + CELL + "It is ¤.", *BOUND),
    *((f"```{{card}} A\n:{key}: ¤ cases\nText.\n```", "The", "45") for key in ("footer", "header", "new")),
    ("```{card} A\n:¤: 45\nText.\n```", "maxdepth", "footer"),
    ("```{card} A\n:¤: col-45 45\nText.\n```", "class-footer", "footer"),
    ("---\nkernelspec: {display_name: Python 3.11}\nsubtitle: ¤ cases\n---\nText.", "The", "45"),
    ("---\nmyst:\n  substitutions:\n    a: ¤\n---\n" + CELL + "It is {{ a }}<!--= n -->.", "42", "43"),
    ("---\nsubstitutions: {a: '{{b}}', b: ¤, unused: 45}\n---\nIt is {{ a }}.", "high", "97.5%"),
    ("---\nsubstitutions:\n  a: |\n    ```{note}\n    $1 + 1 = ¤$\n    ```\n---\n{{ a }}", "2", "3"),
    (CELL + "It is ¤.", r"`{{ a }}` or $\sqrt{{a}}$", "{{ a }}"),
]
QUARTO = [
    *((f"---\n{key}: ¤ cases\n---\nText.", "The", "45") for key in ("subtitle", "abstract", "new-key")),
    ("---\nabstract: |\n  We count.\n\n  It is ¤.\n---\n" + CHUNK, *BOUND),
    ('---\nabstract: "So $1 \\\\cdot 2 = ¤$."\n---\nText.', "2", "3"),
    ("---\ndate: 2024-05-06\nformat:\n  revealjs:\n    ¤: 45 px\n---\nText.", "gap", "footer"),
    ("---\ninclude-in-header: {text: a 45}\ntoc-expand: 2\n¤: 45\n---\nText.", "seed", "subtitle"),
    ("---\nshare: ¤\n---\n" + CHUNK + "It is {{< meta share >}}<!--= n -->.", "42", "43"),
    ("It is {{< ¤ share >}}.", "kbd", "var"),
    ("```{python}\n#| fig-subcap:\n#|   - Dots\n#|   - ¤ dots\n1\n```", "More", "45"),
    ("```{python}\n#| tbl-subcap:\n#| - ¤ rows\n1\n```", "More", "45"),
    ('```{python}\n#| layout: [[45, 55]]\n#| tbl-subcap: ["A", "¤ rows"]\n1\n```', "More", "45"),
    ('|a|b|\n|-|-|\n|x|y|\n\n: ¤ rows {#tbl-a tbl-colwidths="[60,40]"}', "The", "45"),
    ('|a|b|\n|-|-|\n|x|y|\n\n: ¤ rows {tbl-colwidths="[60,40]"}', "The", "45"),
    ('![Dots](a.png){#fig-a width="45%" fig-alt="¤ dots"}', "The", "45"),
    ('::: {#fig-a title="Dots" fig-cap="¤ dots"}\nText.\n:::', "The", "45"),
    (CHUNK + "See @fig-3 and [@lee2019]: it is ¤. {{< pagebreak >}}", *BOUND),
    (CHUNK + '::: {.callout-note title="A title" width=45}\nIt is ¤.\n:::', *BOUND),
    (CHUNK + '::: {.callout-note title="¤ cases"}\nText.\n:::', "The", "45"),
    ('```{python}\n#| fig-cap: "¤ dots"\nn = 6 * 7\n```', *BOUND),
    ("```{python}\n#| eval: ¤\n1 / 0\n```", "false", "true"),
    ("```{python}\n#| error: ¤\n1 / 0\n```", "true", "false"),
    ("---\nexecute:\n  eval: false\n---\n```{python}\n#| ¤: true\n1 / 0\n```", "echo", "eval"),
    ("```{¤}\na --> b\n```", "mermaid", "stata"),
    ("```{=¤}\n<b>45</b>\n```", "latex", "html"),
    (DECLARED + "$$\nt t = t^¤\n$$ {#eq-45}", "2", "3"),
]


@pytest.mark.parametrize(
    ("name", "page", "right", "wrong"),
    [*(("page.md", *case) for case in MYST), *(("page.qmd", *case) for case in QUARTO)],
)
def test_a_right_page_passes_and_its_twin_fails(faults, name, page, right, wrong):
    assert faults(page.replace("¤", right), name) == []
    assert faults(page.replace("¤", wrong), name)


def test_a_fault_has_the_line_of_the_file(faults):
    assert faults("```{code-cell}\n:tags: [a]\n:name: b\n\n1 / 0\n```")[0].startswith("5: this raised Zero")


def test_a_cell_runs_in_its_pages_folder(faults, project):
    (project / "week").mkdir()
    (project / "week" / "table.txt").write_text("a")
    assert faults("```{python}\nopen('table.txt').read()\n```", "week/page.qmd") == []


@pytest.mark.parametrize(
    ("name", "page"), [("page.md", CELL + "```{include} ¤\n```"), ("page.qmd", CHUNK + "{{< include ¤ >}}")]
)
def test_included_text_is_checked_where_it_lies(check, project, name, page):
    (project / "_part.md").write_text("Text.\n\nIt is 43<!--= n -->.\n")
    [fault] = check(page.replace("¤", "_part.md"), name).faults
    assert (fault.place.path.name, fault.place.line) == ("_part.md", 3)
    assert "includes itself" in check(page.replace("¤", name), name).faults[0].message
    assert "no file" in check(page.replace("¤", "../none.md"), name).faults[0].message


def test_fix_changes_only_the_digits(project):
    text = (
        CELL
        + "```{admonition} It is ¤<!--= n -->\nBy {eq}`a` and {doc}`this <b>`, it is ¤<!--= n -->.\n```\n"
    )
    page = project / "page.md"
    page.write_text(text.replace("¤", "43"))
    assert main(["check", "--fix", str(project)]) == 0
    assert page.read_text() == text.replace("¤", "42")


def test_fix_mends_front_matter_and_leaves_a_substitution(project):
    text = "---\nsubtitle: It is ¤<!--= n -->\nsubstitutions: {a: 43}\n---\n" + CELL
    page = project / "page.md"
    page.write_text(text.replace("¤", "43"))
    assert main(["check", "--fix", str(project)]) == 0
    assert page.read_text() == text.replace("¤", "42")
    page.write_text(used := page.read_text() + "It is {{ a }}<!--= n -->.\n")
    assert main(["check", "--fix", str(project)]) == 1
    assert page.read_text() == used


@pytest.mark.parametrize(
    ("above", "line"),
    [
        ("Table:", 2),
        ("Two\nlines.", 3),
        ("# A", None),
        ("<!-- a note -->", None),
        ("<div markdown>", None),
        (CELL + "In MyST:", None),
    ],
)
def test_a_table_under_text_needs_a_blank_line_only_where_it_would_not_show(faults, above, line):
    page = f"{above}\n|a|b|\n|-|-|\n|x|y|\n"
    expected = [f"{line}: this table would show as text; add a blank line above it"] if line else []
    assert faults(page) == expected
    assert len(faults(page + "|x|y|z|\n")) == 1
