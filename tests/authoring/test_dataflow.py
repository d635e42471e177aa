import json
from textwrap import dedent

import pytest

from mathlib.authoring import toolchain
from mathlib.authoring.sandbox.dataflow import data_flow

INPUTS = {
    "a = 1\nb = -2.5e-3\nc = True\nd = 'x'": {"a": "1", "b": "-2.5e-3", "c": "True", "d": "'x'"},
    "rows = [\n  [1, 2],  # first\n  [3, -4],\n]": {"rows": "[[1, 2], [3, -4]]"},
    'é = "#é"; n = 10_000  # many': {"é": '"#é"', "n": "10_000"},
    "a = (3)\nb = 'x' 'y'\nc = .5": {"a": "3", "b": "'x' 'y'", "c": ".5"},
    "a = 1\na = 2": {"a": "1"},
    "a = []\nb = None\nc = 1 + 2\nd = [1, c]\ne = f'{c}'\nf = b'x'\ng = 2j": {},
    "a = b = 1\nc, d = 1, 2\ne = 1, 2\nf = (1,)\ng = 1,\nh: int = 1\ni = '''x\ny'''": {},
    "if True:\n    a = 1\ndef f():\n    b = 2": {},
    "": {},
}


@pytest.mark.parametrize(("code", "inputs"), INPUTS.items())
def test_initial_values_are_top_level_literals(code, inputs):
    assert data_flow(code).inputs == inputs


def test_the_editor_finds_the_same_initial_values():
    script = """
        import { initialValues } from "./browser/example/literals.js";
        const texts = (code) => Object.fromEntries([...initialValues(code)].map(([k, x]) => [k, x.text]));
        console.log(JSON.stringify(JSON.parse(process.argv[1]).map(texts)));
    """
    command = [toolchain.node(), "--input-type=module", "-e", script, json.dumps(list(INPUTS))]
    assert json.loads(toolchain.run(command, toolchain.workspace())) == list(INPUTS.values())


@pytest.mark.parametrize(
    ("code", "steps"),
    [
        ("c = max(b, a) * b", {"c": ["b", "a"]}),
        ("c, d = a + 1, b + 1", {"c": ["a"], "d": ["b"]}),
        ("c, (d, *e) = divmod(a, b)", {"c": ["a", "b"], "d": ["a", "b"], "e": ["a", "b"]}),
        ("a += b", {"a": ["a", "b"]}),
        ("c: float = a", {"c": ["a"]}),
        ("for i in range(b):\n    a *= i", {"i": ["b"], "a": ["a", "i", "b"]}),
        ("c = []\nfor _ in range(a):\n    c.append(b)", {"c": ["b", "a"]}),
        (
            "while a < 9:\n    if b:\n        c = 1\n    else:\n        d = 2",
            {"c": ["a", "b"], "d": ["a", "b"]},
        ),
        ("c = {}\nc[a] = b", {"c": ["b", "a"]}),
        ("def f(a):\n    c = a * b\n    return c\nd = f(a)", {"f": ["b"], "d": ["f", "a"]}),
        ("def f(a=a):\n    return a", {"f": ["a"]}),
        ("def f():\n    global c\n    c = a", {"f": ["a"], "c": ["f"]}),
        ("f = lambda a: a + b", {"f": ["b"]}),
        ("c = [a * a for a in range(b)]", {"c": ["b"]}),
        ("c = [a for a in range(a)]", {"c": ["a"]}),
        ("c = (d := a) + 1", {"c": ["a"], "d": ["a"]}),
        ("from math import exp as e\nc = e(a)", {"c": ["e", "a"]}),
        ("import numpy as np\nc = np.sort(a)", {"c": ["np", "a"]}),
    ],
)
def test_each_calculated_name_lists_what_it_uses(code, steps):
    assert list(data_flow(f"a = 1\nb = 2\n{dedent(code)}").steps.items()) == list(steps.items())
