"""Claims that fail only in a small place, or by very little, beside true ones that must still pass."""

import random
import re

import pytest

LOSS = "w: w in reals(); x: x in reals(170, 230); y: y in reals(2700, 6300); L: L = (w*x - y)**2 + w**2 / 100"
TWINS = [  # symbols, a true claim, a false one
    ("n: n in integers(1, 400)", r"n^2 - 75n + 1407 > 0", r"n^2 - 75n + 1406 > 0"),
    ("n: n in integers(0, 10**6)", r"2n \le n^2 + 1", r"2n \le n^2"),
    ("n: n in integers(30, 70)", r"(3^n + 1)^2 = 9^n + 2 \cdot 3^n + 1", r"(3^n + 1)^2 = 9^n + 2 \cdot 3^n"),
    ("", r"25! = 15{,}511{,}210{,}043{,}330{,}985{,}984{,}000{,}000", r"2^{64} + 1 = 2^{64}"),
    ("", r"\frac{1}{3^{50}} > \frac{1}{3^{50} + 1}", r"\frac{1}{3^{50}} = \frac{1}{3^{50} + 1}"),
    (
        "i: i in indices(500); j: j in indices(500); I: I = np.eye(500)",
        r"I_{ij} = \mathds{1}[i = j]",
        r"I_{ij} = 0 \cdot i j",
    ),
    (
        "K: K in integers(20, 40); i: i in indices(K); j: j in indices(K); z: z in reals(shape=K); p: p = softmax(z)",
        r"\frac{\partial p_i}{\partial z_j} = p_i (\mathds{1}[i = j] - p_j)",
        r"\frac{\partial p_i}{\partial z_j} = -p_i p_j",
    ),
    (
        "; ".join(f"{c}: {c} in choice(0, 1)" for c in "abcdfgh") + "; u: u = int(a+b+c+2*d+f+g+h < 8 - 0*a)",
        r"u = 1 - abcdfgh",
        r"u = 1 - abcdfg",
    ),
    ("x: x in reals(-9, 9)", r"x^2 - 2.74x + 1.8769 \ge 0", r"x^2 - 2.74x + 1.8768 \ge 0"),
    ("x: x in reals(-9, 9)", r"x^2 - 2.74x + 1.877 > 0", r"x^2 - 2.74x + 1.8769 > 0"),
    ("x: x in reals(0.1, 9)", r"\frac{\log x}{x} \le \frac{1}{e}", r"\frac{\log x}{x} < \frac{1}{e}"),
    ("x: x in reals(0.1, 9)", r"x \log x \ge -0.3679", r"x \log x \ge -0.3678"),
    ("x: x in reals(-9, 9)", r"x^2 + \cos x \ne 0", r"x^3 - \cos x \ne 0"),
    ("x: x in reals(); y: y in reals(-2, 5)", r"x^2 + y^2 \ge 2xy", r"x^2 + y^2 \ge 2.001xy"),
    ("x: x in reals(shape=200)", r"\|x\|_1 \ge \|x\|_2", r"\|x\|_1 \ge 1.1 \|x\|_2"),
    ("x: x in reals(shape=200)", r"\|x\|_1 \le \sqrt{200} \|x\|_2", r"\|x\|_1 \le 14 \|x\|_2"),
    ("p: p in probabilities(30)", r"\|p\|^2 \le 1", r"\|p\|^2 \le 0.99"),
    ("p: p in probabilities(30)", r"\|p\|^2 \ge \frac{1}{30}", r"\|p\|^2 \ge \frac{1}{29}"),
    ("x: x in reals(); f: f = float(x > 0.37)", r"f = \mathds{1}[x > 0.37]", r"f = \mathds{1}[x \ge 0.37]"),
    ("x: x in reals(); f: f = float(x**3 > 2)", r"f = \mathds{1}[x^3 > 2]", r"f = \mathds{1}[x^3 > 2.001]"),
    (
        LOSS,
        r"\frac{\partial L}{\partial w} = 2(wx - y)x + \frac{w}{50}",
        r"\frac{\partial L}{\partial w} = 2(wx - y)x",
    ),
    ("x: x in reals(1, 2)", r"\frac{d}{dx} e^x = e^x", r"\frac{d}{dx} e^x = 1.00000003 e^x"),
    ("x: x in reals(1e-9, 1e-6)", r"\frac{d}{dx} \log x = \frac1x", r"\frac{d}{dx} \log x = \frac1x + 1000"),
    ("x: x in reals(1e3, 1e5)", r"\frac{d}{dx} \sin x = \cos x", r"\frac{d}{dx} \sin x = 0.999 \cos x"),
    ("x: x in reals()", r"\frac{d^2}{dx^2} \tanh x = -2 \tanh x \tanh' x", r"\frac{d^2}{dx^2} x^2 = 2.0001"),
    ("x: x in reals(); r(x): relu", r"r'(x) = \mathds{1}[x > 0]", r"r'(0) = 0"),
    ("x: x in reals(); q(x): q(x) = abs(x)**1.5", r"q'(0) = 0", r"\operatorname{sign}'(0) = 0"),
    ("x: x in reals(); f: f = float(np.float32(x) ** 2)", r"f = x^2", r"f = 1.0001 x^2"),
    (
        "x: x in reals(); f: f = np.tanh(np.float32(x))",
        r"\frac{df}{dx} = 1 - f^2",
        r"\frac{df}{dx} = 1.05 - f^2",
    ),
    (
        "x: x in reals(); f: f = (x + 1e5)**2 - 1e10",
        r"f = x^2 + 200000x",
        r"f = x^2 + 200000x + \frac{1}{100}",
    ),
    ("z: z in reals(-60, 60); q: q = 1 - sigmoid(z)", r"q = \sigma(-z)", r"q = \sigma(-z) + 10^{-9}"),
    (
        "x: x in reals(1, 2); g: g = [1e12 * x, 1e-12 * x]",
        r"g = (10^{12} x, 10^{-12} x)",
        r"g = (10^{12} x, 0)",
    ),
    (
        "A: A in reals(shape=(3, 3)); B: B = A @ A.T + np.eye(3); I: I = np.eye(3)",
        r"B B^{-1} = I",
        r"B B^{-1} = I + 10^{-9} A",
    ),
    (
        "T: T in reals(shape=(2, 3, 4)); j: j in indices(3); k: k in indices(4); S: S = T.sum(axis=0)",
        r"S_{jk} = \sum_{i=1}^2 T_{ijk}, \quad S = T_1 + T_2",
        r"S_{jk} = \sum_{i=1}^2 T_{i,j,1}",
    ),
    ("T: T in reals(shape=(2, 3, 2))", r"\nabla_T \|T\|^2 = 2T", r"\nabla_T \|T\|^2 = T"),
    (
        "X: X in reals(shape=(6, 2)); y: y in reals(-1, 1, shape=6); w: w in reals(-9, 9, shape=2)",
        r"\nabla_w \|Xw - y\|^2 = 0 \implies w = (X^\top X)^{-1} X^\top y",
        r"\nabla_w \|Xw - y\|^2 = 0 \implies w = X^\top y",
    ),
    (
        "m: m in integers(3, 5); d: d in integers(2, 3); X: X in reals(shape=(m, d)); y: y in reals(shape=m);"
        "w: w in reals(-9, 9, shape=d); J: J = np.mean((X @ w - y)**2)",
        r"\nabla_w J = 0 \iff X^\top X w = X^\top y",
        r"\nabla_w J = 0 \iff X^\top X w = 2X^\top y",
    ),
    (
        "X: X in reals(shape=(3, 2)); w: w in reals(shape=2)",
        r"w^\top X^\top X w \ge 0",
        r"w^\top X^\top X w > 0 \quad \text{for } w \ne 0",
    ),
    ("w: w in reals(); r: r in reals(0, 1); w_next = w - r * 2 * w", r"w \gets w - 2rw", r"w \gets w + 2rw"),
]


@pytest.mark.parametrize(("symbols", "true", "false"), TWINS, ids=[twin[2] for twin in TWINS])
def test_the_true_twin_passes_and_the_false_one_fails(judge, symbols, true, false):
    assert judge(symbols, f"$$ {true} $$") == []
    (fault,) = judge(symbols, f"$$ {false} $$")
    assert re.search("the sides|written|no derivative", fault), fault


LAWS = [  # the terms of each side of a true relation, and code for its left side
    (["(x + y)^2"], "=", ["x^2", "2xy", "y^2"], "(x + y)**2"),
    (["(x - y)^3"], "=", ["x^3", "(-3x^2 y)", "3xy^2", "(-y^3)"], "(x - y)**3"),
    (["(x + 1)^2"], "=", ["x^2", "2x", "1"], ""),
    ([r"\frac{x + y}{xy}"], "=", [r"\frac1x", r"\frac1y"], "(x + y) / (x * y)"),
    ([r"\log(x y^2)"], "=", [r"\log x", r"2 \log y"], "np.log(x * y * y)"),
    ([r"\sqrt{x^2 + 2xy + y^2}"], "=", ["x", "y"], "np.sqrt((x + y)**2)"),
    ([r"\|u - v\|^2"], "=", [r"\|u\|^2", r"(-2 u^\top v)", r"\|v\|^2"], "np.sum((u - v)**2)"),
    ([r"\frac{\partial}{\partial x} (x^2 y + x y^2)"], "=", ["2xy", "y^2"], ""),
    ([r"\nabla_u (u^\top v + \|u\|^2)"], "=", ["v", "2u"], ""),
    (["2xy"], r"\le", ["x^2", "y^2"], "2 * x * y"),
    ([r"\sqrt{xy}"], r"\le", [r"\frac{x}{2}", r"\frac{y}{2}"], "np.sqrt(x * y)"),
    ([r"\|u + v\|"], r"\le", [r"\|u\|", r"\|v\|"], "np.linalg.norm(u + v)"),
    (["x^2"], "<", ["x^2", "1"], ""),
]


@pytest.mark.parametrize("power", range(-8, 9, 2))
def test_true_laws_pass_at_every_scale_and_fail_with_one_term_changed(faults, power):
    rng, rows, wrong = random.Random(power), [], []
    low, high = (rng.uniform(*ends) * 10.0**power for ends in ((0.5, 1), (2, 9)))
    for (left,), sign, terms, code in LAWS:
        fence = [f"{name} | a number | {name} in reals({low}, {high})" for name in "xy"]
        fence += [f"{name} | a vector | {name} in reals({-high}, {high}, shape={3})" for name in "uv"]
        rows += ["```symbols", "import numpy as np", *fence, f"F | its code | F = {code or 0}", "```"]
        for side in (left, "F")[: 1 + bool(code)]:
            changed, index = list(terms), rng.randrange(len(terms))
            shrunk = "0" if sign == "<" else rf"{rng.choice(['0', '0.5', '0.999'])} \cdot {terms[index]}"
            changed[-1 if sign == "<" else index] = shrunk
            rows += [
                f"$$ {side} {sign} {' + '.join(terms)} $$",
                "",
                f"$$ {side} {sign} {' + '.join(changed)} $$",
                "",
            ]
            wrong.append(len(rows) - 1)
    found = faults("\n".join(rows))
    assert [int(fault.partition(":")[0]) for fault in found] == wrong, found
    assert all("the sides" in fault for fault in found), found


@pytest.mark.parametrize(
    ("symbols", "tex", "words"),
    [
        ("x: x in reals(); f: f = x + np.random.normal() / 1e9", "f = x", "another value at each run"),
        ("x: x in reals()", r"\log(10^{20} + e^x) - \log 10^{20} = \frac{e^x}{10^{19}}", "too uncertain"),
        ("n: n = 3.0**40", "n = 12{,}157{,}665{,}459{,}056{,}929{,}000", "fewer digits"),
    ],
)
def test_what_cannot_be_judged_is_a_fault(judge, symbols, tex, words):
    assert words in judge(symbols, f"$$ {tex} $$")[0]


@pytest.mark.parametrize(
    "tex",
    [
        r"x x^\top = x x^\top",
        r"\operatorname{diag}(x) x = x",
        r"\frac{\partial x}{\partial x} = 1",
        r"\nabla_x \|x\| = x",
    ],
)
def test_an_array_past_the_limit_is_refused_before_it_is_made(judge, tex):
    (fault,) = judge("x: x in reals(shape=90_000)", f"$$ {tex} $$")
    assert "entries" in fault


def test_the_tip_says_how_close_the_sides_came(check):
    page = "```symbols\nx | a number | x in reals()\n```\n\n$x^2 + 3 > 2x$ and $x^2 + 1 \\ge 2x$"
    first, second = (c.detail for _, c in sorted(check(page).checks.items()) if c.kind == "formula")
    assert "the sides of > came within 2." in first
    assert "the sides of ≥ met" in second
