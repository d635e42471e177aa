"""A notebook's cells run and show as in Jupyter, and what a page cannot show is a fault."""

import base64
import io
import sys

import nbformat
import pytest
from matplotlib.image import imsave
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_raw_cell

from mathlib.authoring.run.pool import Pool

DISPLAY = "from IPython.display import *\n"


def code(source, *tags):
    return new_code_cell(source, metadata={"tags": list(tags)})


@pytest.fixture
def run(check):
    def run(*cells):
        cells = [code(cell) if isinstance(cell, str) else cell for cell in cells]
        return check(nbformat.writes(new_notebook(cells=cells)).encode(), "book.ipynb")

    return run


def shown(report):
    assert report.faults == []
    return [output.data for outputs in report.outputs.values() for output in outputs]


TEXTS = {
    "word = 'gentoo'\n!echo $word {word.upper()}": "gentoo GENTOO\n",
    "def say(word):\n    !echo $word\nsay('local')": "local\n",
    "rows = !echo a; echo b\nlist(rows)": "['a', 'b']\n",
    "def get(word):\n    rows = !echo $word\n    return rows.s\nget('local')": "'local'\n",
    "%%capture held\nprint('quiet')": None,
    "%env DEPTH=3\nimport os\nos.environ['DEPTH']": "env: DEPTH=3\n'3'\n",
    "%matplotlib inline\n%config InlineBackend.figure_format = 'retina'\n2": "2\n",
    "import asyncio\nawait asyncio.sleep(0, 'late')": "'late'\n",
    "4 + 4;  # quiet": None,
    "4 + 4  # loud;": "8\n",
    "import sys\nprint('a')\nprint('b', file=sys.stderr)": "a\nb\n",
    "print('10%', end='\\r')\nprint('done')": "done\n",
    DISPLAY + "print('old')\nclear_output(wait=True)\nprint('new')\nclear_output(wait=True)": "new\n",
    DISPLAY + "JSON({'a': 1})": '{\n  "a": 1\n}\n',
}


@pytest.mark.parametrize(("source", "text"), TEXTS.items())
def test_a_cell_prints_what_jupyter_would(run, source, text):
    assert shown(run(source)) == [text] * bool(text)


FAULTS = {
    "\n\nx = 1\n%time 1 / 0": (4, "ZeroDivisionError"),
    "%%time\n[][0]": (1, "IndexError"),
    "%%capture\n1 / 0": (2, "ZeroDivisionError"),
    "%%capture\n1 +": (2, "SyntaxError"),
    "%no_such_magic": (1, "not found"),
    "x = 1\n!exit 3": (2, "status 3"),
    "import asyncio\nawait asyncio.sleep('x')": (2, "TypeError"),
    DISPLAY + "Javascript('alert(1)')": (2, "only in a running Jupyter"),
    DISPLAY + "display({'application/pdf': 'AAAA'}, raw=True)": (2, "cannot show application/pdf"),
    DISPLAY + "HTML('<script src=\"https://cdn.example/a.js\"></script>')": (2, "from cdn.example"),
    DISPLAY + "Math(r'\\oops')": (1, "cannot be typeset"),
    "x = 1\nrows = !echo no; exit 3": (2, "status 3"),
    "class A:\n    def _repr_latex_(self): raise KeyError('k')\n    __repr__ = lambda _: 'A'\nA()": (
        2,
        "KeyError",
    ),
    "lambda: (lambda: 0), iter([])": (1, "only its address"),
    "object()": (1, "only its address"),
    "import pandas as pd\npd.DataFrame({'token': ['<unk>']}).style": (2, "for HTML"),
}


@pytest.mark.parametrize(("source", "expected"), FAULTS.items())
def test_what_fails_or_cannot_be_shown_is_a_fault_on_its_line(run, source, expected):
    (fault,) = run(source).faults
    assert (fault.place.line, expected[1] in fault.message) == (expected[0], True), fault


def test_earlier_results_and_inputs_are_kept_as_in_ipython(run):
    cells = "40", new_markdown_cell("Words."), "", "_ * 2", "7;", "print(_, __, _1, Out[2], len(Out), In[1])"
    assert shown(run(*cells)) == ["40\n", "80\n", "80 40 40 80 2 40\n"]
    assert shown(run("_ = 'own'", "5", "_")) == ["5\n", "'own'\n"]
    assert shown(run(code("key = 1", "remove-cell"), "In[1]")) == ["''\n"]


TYPED = {
    "%%markdown\nWords.\n\nThe mean is 921.": 4,
    "%%markdown\nSo $a + a = a$.": 2,
    "\n%%latex\n\\begin{align}a &= b\\end{align}": 3,
    "%%HTML\n<div>\n\n     <b>921</b>\n</div>": 4,
    "%%time\n%%html\n921": 3,
}


@pytest.mark.parametrize(("source", "line"), TYPED.items())
def test_a_claim_typed_under_a_magic_follows_require(run, source, line):
    (fault,) = run(source).faults
    assert (fault.place.line, "use a Markdown cell" in fault.message) == (line, True)
    lenient = run(new_raw_cell("---\nrequire: []\n---"), source)
    assert (lenient.faults, len(lenient.waived)) == ([], 1)
    assert run(code(source, "remove-output")).faults == []


def test_typed_text_that_claims_nothing_passes(run):
    html = '%%html\n<style>p { margin: 12px }</style><p style="width: 40px">See Part 5.</p>'
    assert run(html, "%%markdown\nCall it $x_1$.").faults == []


def test_a_raw_cell_is_checked_if_it_shows(run):
    (fault,) = run("x = 1", new_raw_cell("Words\nand 916")).faults
    assert (fault.place.cell, fault.place.line, "raw cell" in fault.message) == (2, 2, True)
    assert run(new_raw_cell("916", metadata={"raw_mimetype": "text/latex"})).faults == []
    assert run(new_raw_cell("<b>916</b>", metadata={"raw_mimetype": "text/html"})).faults


@pytest.mark.parametrize("tag", ["remve-cell", "remove-inptu", "removed-output"])
def test_a_misspelled_removal_tag_is_a_fault(run, tag):
    assert "would remove nothing" in run(code("1", tag)).faults[0].message
    assert run(code("1", "remove-outliers", "hide-input", "remove-stderr")).faults == []


def test_lists_and_tables_read_as_in_jupyter_and_keep_their_lines(run):
    text = "Steps:\n1. Mix\n   - for 45 minutes\n2. Bake\n\nThe mean is\n921. Then:\n|a|\n|-|\n|33|"
    found = [(fault.place.line, fault.message.split()[0]) for fault in run(new_markdown_cell(text)).faults]
    assert found == [(3, "45"), (7, "921"), (10, "33")]


def test_struck_text_does_not_loosen_the_number_after_it(run):
    assert run("n = 4249", new_markdown_cell("It is ~~small~~ 4200<!--= n -->.")).faults
    assert run("n = 4249", new_markdown_cell("It is ~~small~~ 4249<!--= n -->.")).faults == []


def test_a_script_that_fails_under_run_is_a_fault(run, project):
    (project / "job.py").write_text("raise OSError('no disk')")
    assert "no disk" in run("%run job.py").faults[0].message


def test_numbers_are_bound_to_what_a_magic_computes(run):
    cell = "%%time\nsize = 3 ** 3"
    assert run(cell, new_markdown_cell("It is 27<!--= size -->.")).faults == []
    assert run(cell, new_markdown_cell("It is 28<!--= size -->.")).faults


def test_an_expected_error_is_shown_and_must_come(run):
    failing = code("print('first')\nint('x')", "raises-exception")
    assert [text[:10] for text in shown(run(failing, "1"))] == ["first\n", "ValueError", "1\n"]
    assert "raised nothing" in run(code("int('1')", "raises-exception")).faults[0].message
    assert "exits" in run(code("raise SystemExit", "raises-exception")).faults[0].message
    assert "address" in run(code("object()", "raises-exception")).faults[0].message


def test_what_is_removed_need_not_be_fit_to_show_but_must_run(run):
    assert shown(run(code("display(object())\nobject()", "remove-output"))) == []
    assert shown(run(code("import sys\nprint('a', file=sys.stderr)", "remove-stderr"))) == []
    assert run(code("1 / 0", "remove-output")).faults


def test_a_logger_and_a_handle_outlive_their_cell(run):
    first = "import logging\nlogging.basicConfig(format='%(message)s')\nhandle = display(1, display_id=True)"
    assert shown(run(first, "logging.error('later')\nhandle.update(2)")) == ["2\n", "later\n"]


@pytest.mark.parametrize(
    ("source", "part"),
    [
        ("Math('a^2')", r'data-tex="\displaystyle  a^2"'),
        ("Latex('If a < b then $c$.')", 'If a &lt; b then <span data-tex="c">'),
        (r"Latex(r'This is \textbf{big}')", r"<p>This is \textbf{big}</p>"),
        ("Markdown('*so* $a_1 * b_1 * c$')", '<em>so</em> <span data-tex="a_1 * b_1 * c">'),
        ("import sympy\nsympy.sqrt(sympy.Symbol('t'))", r"\sqrt{t}"),
        ("import sympy\nsympy.init_printing()\n[sympy.pi]", r"\left[ \pi\right]"),
        ("Image('dot.png', width=30, alt='A \"dot\"')", 'alt="A &quot;dot&quot;" width="30"'),
        ("SVG('<svg xmlns=\"http://www.w3.org/2000/svg\"/>')", "data:image/svg+xml;base64,"),
        ("import pandas as pd\npd.DataFrame({'t': ['<unk>']}).style.format(escape='html')", "&lt;unk&gt;"),
    ],
)
def test_rich_output_shows_in_a_notebook_and_on_a_page(run, check, project, source, part):
    imsave(project / "dot.png", [[0.0]])
    (html,) = shown(run(DISPLAY + source))
    assert part in html
    assert shown(check(f"```python\n{DISPLAY}{source}\n```".encode())) == [html]


def test_an_object_that_holds_a_figure_shows_as_the_figure(run):
    grid = "import matplotlib.pyplot as plt\nclass Grid:\n    def __init__(self): self._figure = plt.figure()"
    (html,) = shown(run(f"{grid}\nGrid()"))
    assert "<img" in html


def test_a_module_may_display_for_the_page(check, project):
    (project / "shows.py").write_text(DISPLAY + "display(Math('z'))")
    assert "data-tex" in shown(check("```python\nimport shows\n```"))[0]


def test_a_plain_page_does_not_load_ipython(faults):
    page = """
        ```python
        import sys
        class Bold:
            def _repr_html_(self): return "<b>b</b>"
        display(Bold(), [7
            % 2])
        assert "IPython" not in sys.modules
        ```
    """
    assert faults(page) == []


def test_front_matter_is_read_and_checked(run):
    assert run(new_raw_cell("---\ntitle: Slopes\n---")).faults == []
    assert "cannot bind" in run(new_raw_cell("---\ntitle: 7 slopes\n---")).faults[0].message
    assert run(new_markdown_cell("---\nweight: 7\n---\nIt is 8.")).faults[0].place.line == 4


def test_an_attachment_must_be_in_its_own_cell(run):
    image = io.BytesIO()
    imsave(image, [[0.0]])
    held = {"a b.png": {"image/png": base64.b64encode(image.getvalue()).decode()}}
    text = "![A dot](attachment:a%20b.png) `![](attachment:other.png)`"
    (fault,) = run(new_markdown_cell(text, attachments=held), new_markdown_cell(text)).faults
    assert (fault.place.cell, "no such attachment" in fault.message) == (2, True)


@pytest.mark.parametrize(
    ("table", "first"),
    [
        ("pd.Series({0: 0.5, 1: 0.25})", ["0", "1"]),
        ("pd.DataFrame({'a': [0.5, 0.25]}, index=[10, 20])", ["10", "20"]),
        ("pd.DataFrame({'a': [0.5, 0.25]}).sort_values('a')", ["1", "0"]),
        ("pd.DataFrame({'a': [0.5, 0.25]})", ["0.50", "0.25"]),
    ],
)
def test_an_integer_index_shows_unless_it_only_counts_the_rows(check, table, first):
    assert shown(check(f"```python\nimport pandas as pd\n{table}\n```".encode()))[0]["columns"][0] == first


@pytest.mark.parametrize(
    ("written", "is_right"),
    [
        ("0.25", True),
        ("0.25  ", True),
        ("np.float64(0.25)", True),
        ("np.float32(0.25)", False),
        ("0.2 5", False),
    ],
)
def test_a_session_may_show_numpys_scalars_either_way(faults, written, is_right):
    session = f">>> import numpy as np\n>>> np.sqrt(0.0625)\n{written}\n>>> np.sqrt(4.0)\n2.0"
    assert (faults(f"```pycon\n{session}\n```".encode()) == []) == is_right


@pytest.mark.parametrize("option", ["", "editable"])
def test_a_blocks_own_class_can_be_pickled(faults, option):
    source = "import pickle\nclass Point: pass\nassert type(pickle.loads(pickle.dumps(Point()))) is Point"
    assert faults(f"```python {option}\n{source}\n```".encode()) == []


def test_an_example_is_judged_by_the_browsers_standard_library(faults):
    lazy = "```python editable\ndef later():\n    import {}\n```"
    assert faults(lazy.format("annotationlib")) == []
    assert "browser does not have" in faults(lazy.format("cgi"))[0]
    assert "NameError" in faults("```python editable\ndisplay(1)\n```")[0]


def test_macos_does_not_fork(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert not Pool().fork
