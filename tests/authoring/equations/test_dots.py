"""Dots, and the layout and shorthand of textbooks, against closed forms."""

import re

import pytest

SYMBOLS = r"""n: n in integers(1, 7); m: m in integers(2, 4); k: k in integers(1, n); u: u in reals(0.2, 0.7);
    a: a in reals(); b: b in reals(); x: x in reals(0.5, 2, shape=n); w: w in reals(shape=n); i: i in indices(n);
    A: A in reals(shape=(m, n + 1)); F(x_1, \dots, x_n): F(v) = np.sum(np.square(v)); r: r in choice(-3, 1);
    y_t: y(t) = 2**t; D: D = np.diag(x); N: N = n + 1"""
TWINS = [
    (r"\tan^{-1}(\tan u) = u", r"\tan^{-1} u = \frac{1}{\tan u}"),
    (
        r"\min(n, 3) = \begin{cases} n & n = 1, 2 \\ 3 & n = 3, \dots, 7 \end{cases}",
        r"\min(n, 3) = \begin{cases} n & n = 1, \dots, 4 \\ 3 & otherwise \end{cases}",
    ),
    (r"y_1 + \dots + y_5 = 62", r"y_1 + \dots + y_5 = 63"),
    (r"a + au + au^2 + \cdots = \frac{a}{1 - u}", r"au + au^2 + \cdots = \frac{a}{1 - u}"),
    (r"a + au + \cdots = \frac{a}{1 - u}", r"a - au + \cdots = \frac{a}{1 - u}"),
    (r"1 - u + u^2 - u^3 + \cdots = \frac{1}{1 + u}", r"1 - u + u^2 - \cdots = \frac{1}{1 - u}"),
    (
        r"e^a = 1 + a + \frac{a^2}{2!} + \frac{a^3}{3!} + \dots",
        r"e^u = u + \frac{u^2}{2} + \frac{u^3}{3} + \dots",
    ),
    (r"1 + \frac12 + \frac14 + \dots = 2", r"1 + \frac14 + \frac19 + \dots + \frac{1}{n^2} = 2"),
    (r"x_1 + \dots + x_n = \sum_i x_i", r"x_1 + \dots + x_n = n x_1"),
    (
        r"b + w_1 x_1 + w_2 x_2 + \cdots + w_n x_n + a = w^\top x + a + b",
        r"b + w_1 x_1 + \cdots + w_n x_n = w^\top x",
    ),
    (r"1 + 2 + \dots + n = \frac{n(n+1)}{2}", r"1 + 2 + \dots + n = \frac{n(n-1)}{2}"),
    (r"1 + 3 + \dots + (2n - 1) = n^2", r"1 + 3 + \dots + (2n + 1) = n^2"),
    (r"1 + 4 + 9 + ... + n^2 = \frac{n(n+1)(2n+1)}{6}", r"1 + 4 + 9 + ... + n^2 = \frac{n(n+1)(n+2)}{6}"),
    (r"1 + 2 + 4 + \ldots + 2^n = 2^{n+1} - 1", r"2 + 4 + \ldots + 2^n = 2^{n+1} - 1"),
    (r"1 + 2 + \dots + 100 = 5050", r"1 + 2 + \dots + 100 = 5000"),
    (
        r"a + au + \cdots + au^{n-1} = a \frac{1 - u^n}{1 - u}",
        r"a + au + \cdots + au^n = a \frac{1 - u^n}{1 - u}",
    ),
    (
        r"1 - u + u^2 - \cdots + (-1)^n u^n = \frac{1 - (-u)^{n+1}}{1 + u}",
        r"1 - u + \cdots + (-1)^n u^n = \frac{1}{1 + u}",
    ),
    (
        r"y_n + u y_{n-1} + \dots + u^n y_0 = \sum_{t=0}^n u^t y_{n-t}",
        r"y_n + u y_{n-1} + \dots + u^n y_0 = \sum_{t=0}^n u^t y_t",
    ),
    (r"y_k + \dots + y_n = 2^{n+1} - 2^k", r"y_k + \dots + y_n = 2^{n+1} - 2"),
    (r"x_1 x_2 \cdots x_n = \prod_i x_i", r"x_1 x_2 \cdots x_n = \sum_i x_i"),
    (r"n (n-1) \cdots (n-k+1) = \frac{n!}{(n-k)!}", r"n (n-1) \cdots (n-k+1) = \binom{n}{k}"),
    (r"1 \cdot 2 \cdot \ldots \cdot n = n!", r"1 \cdot 3 \cdot \ldots \cdot (2n - 1) = n!"),
    (r"F(x_1, \dots, x_n) = \|x\|^2", r"F(x_1, \dots, x_n) = \|x\|"),
    (r"[x_1, \ldots, x_n] w = x^\top w", r"[x_n, \ldots, x_1] w = x^\top w"),
    (r"\max(w_1, \dots, w_n) \ge w_i", r"\min(w_1, \dots, w_n) \ge w_i"),
    (
        r"ax = \begin{bmatrix} a x_1 \\ a x_2 \\ \vdots \\ a x_n \end{bmatrix}",
        r"ax = \begin{bmatrix} x_1 \\ \vdots \\ x_n \end{bmatrix}",
    ),
    (
        r"A = \begin{bmatrix} A_{11} & A_{12} & \cdots & A_{1N} \\ \vdots & \vdots & \ddots & \vdots \\ A_{m1} & A_{m2} & \cdots & A_{mN} \end{bmatrix}",
        r"A = \begin{bmatrix} A_{1N} & \cdots & A_{11} \\ \vdots & & \vdots \\ A_{mN} & \cdots & A_{m1} \end{bmatrix}",
    ),
    (
        r"D = \begin{pmatrix} x_1 & \cdots & 0 \\ \vdots & \ddots & \vdots \\ 0 & \cdots & x_n \end{pmatrix}",
        r"D = \begin{pmatrix} w_1 & \cdots & 0 \\ \vdots & \ddots & \vdots \\ 0 & \cdots & w_n \end{pmatrix}",
    ),
    (r"y_i \le 2^n, \quad i = 1, \dots, n", r"y_i \le 2^n, \quad i = 1, \dots, n + 1"),
    (r"y_i \le 4 \qquad (i = 1, 2)", r"y_i \le 4 \qquad (i = 1, 2, 3)"),
    (r"r = -1 \pm 2", r"r = 1 \pm 2"),
    (r"(a \pm b)^2 = a^2 \pm 2ab + b^2", r"(a \pm b)^2 = a^2 + 2ab + b^2"),
    (r"u, x_i > 0", r"a, x_i > 0"),
    (r"a * b = {b \over 1} a", r"a * b = {a \over 2} b"),
    (r"a² − b² = (a − b)·(a + b) ≤ a²", r"a² + b² = (a − b)·(a + b)"),
    (r"\underbrace{a + a}_{2a} + \overbrace{b^2}^{\ge 0} \ge 2a", r"\underbrace{a + a}_{a^2} + b = 2a + b"),
    (
        r"\underset{i}{\max}\ x_i \overset{\text{def}}{=} \|x\|_\infty",
        r"\underset{i}{\min}\ x_i \overset{(1)}{=} \|x\|_\infty",
    ),
    (
        r"\left\{ \begin{array}{l} a + a = 2a \\ b - b = 0 \end{array} \right.",
        r"\begin{cases} a + a = 2a \\ b + b = 0 \end{cases}",
    ),
    (
        r"|a| = \left\{ \begin{array}{ll} a & a > 0 \cr -a & \text{otherwise} \end{array} \right.",
        r"|a| = \left\{ \begin{array}{ll} a & a < 0 \cr -a & \text{otherwise} \end{array} \right.",
    ),
]


@pytest.mark.parametrize(("true", "false"), TWINS, ids=[true[:50] for true, _ in TWINS])
def test_the_true_twin_passes_and_the_false_one_fails_for_its_slip(judge, true, false):
    assert judge(SYMBOLS, f"$$ {true} $$") == []
    (fault,) = judge(SYMBOLS, f"$$ {false} $$")
    assert re.search("the sides|written|not in", fault), fault


@pytest.mark.parametrize(
    ("tex", "words"),
    [
        (r"x_1 + x_2 + x_4 + \dots + x_n = a", "no pattern"),
        (r"x_1 + \dots + w_n = a", "no pattern"),
        (r"1 + 2u + \dots + u^n = a", "no pattern"),
        (r"1 + u + \frac{u^2}{2} + \frac{u^3}{6} + \cdots = e^u", "no pattern"),
        (r"1 + \dots + m^n = a", "two ways"),
        (r"1 + \frac12 + \frac13 + \dots = a", "diverges"),
        (r"a + \dots + a = na", "how many"),
        (r"a = \dots", "no sum"),
        (r"\mid a \mid \ge 0", r"\lvert x \rvert"),
        (r"\text{cost} = a", r"\text{cost} is not a declared"),
        (r"\min_a a \quad \text{subject to } a \ge 0", "optimization problem"),
        (r"x * w = a", "convolution"),
    ],
)
def test_what_has_no_one_reading_is_a_fault_that_says_so(judge, tex, words):
    (fault,) = judge(SYMBOLS, f"$$ {tex} $$")
    assert words in fault


def test_a_slip_in_any_term_shown_is_found(judge):
    assert judge(SYMBOLS, r"$$ 1 + u + u^2 + \cdots + u^n = \frac{1 - u^{n+1}}{1 - u} $$", alter=True) == []
