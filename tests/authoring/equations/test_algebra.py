"""Declared functions, entries, bars, sets, complex numbers, updates and definitions, as textbooks write them."""

import re
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy

from mathlib.authoring.equations.claims.alter import alterations
from mathlib.authoring.equations.claims.check import check_statements
from mathlib.authoring.equations.claims.classify import Context
from mathlib.authoring.equations.claims.definition import Definition
from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.read.declaration import declare
from mathlib.authoring.equations.read.source import Source
from mathlib.authoring.equations.read.statements import read_statements
from mathlib.authoring.equations.symbols import Table
from mathlib.authoring.equations.values.arrays import lift
from mathlib.authoring.equations.values.points import Space


def table_of(symbols):
    """Symbols are given as `LaTeX: code`, or as a helper's code, with " ;; " between them."""
    table = Table()
    for row in filter(None, symbols.split(" ;; ")):
        tex, colon, code = f"{row} ".partition(": ")
        meaning = "the identity" if tex == "I" else "a symbol"
        table.add(declare(f"{tex} | {meaning} | {code}" if colon else row, {"np": np, "sympy": sympy}))
    return table


def fault(symbols, *formulas, page=None):
    """The first fault of these formulas, or ""."""
    table = table_of(symbols)
    space = Space(table, page or {})
    try:
        for tex in formulas:
            claims = []
            for statement in read_statements(Source(tex, 0, table)):
                if definition := Definition.of(statement, table):
                    definition.enter(space)
                else:
                    claims.append(statement)
            check_statements(claims, Context(space))
    except FormulaError as error:
        return str(error)
    return ""


X = "x: x in reals(0.5, 2) ;; y: y in reals(0.5, 2)"
JOINT = (
    "J in probabilities(6) ;; T = J.reshape(2, 3) ;; x: x in indices(2) ;; y: y in indices(3) ;; "
    "p(x): px(x) = T[x - 1].sum() ;; p(y): py(y) = T[:, y - 1].sum() ;; p(x, y): pxy(x, y) = T[x - 1, y - 1] ;; "
    r"p(y | x): p_y(y, x) = pxy(x, y) / px(x) ;; p(x \mid y): p_x(x, y) = pxy(x, y) / py(y)"
)
EVENTS = r"P(A): a in reals(0.1, 0.4) ;; P(B): b in reals(0.5, 1) ;; P(B \mid A): c in reals(0.1, 1)"
TESTS = r"J in probabilities((2, 2)) ;; P(D = d \mid H = h): P(d, h) = J[h, d]"
KL = r"p: p in probabilities(3) ;; q: q in probabilities(3) ;; i: i in indices(3) ;; "
INDICES = "i: i in indices(3) ;; j: j in indices(3) ;; k: k in indices(3)"
BOLD = rf"{INDICES} ;; \mathbf{{v}}: v in reals(shape=3) ;; \mathbf{{W}}: W in reals(shape=(3, 3))"
PLAIN = f"{INDICES} ;; v: v in reals(shape=6) ;; A: A in reals(shape=(3, 3)) ;; u: u in reals(shape=3)"
SQUARE = "n: n in integers(1, 3) ;; A: A in reals(shape=(n, n)) ;; B: B in reals(shape=(n, n))"
SETS = " ;; ".join(f"{s}: {s} in draws(lambda rng: set(rng.integers(6, size=4).tolist()))" for s in "ABC")
N = "n: n in integers(1, 12)"
Z = f"{X} ;; i: i = 1j ;; z: z = x + i * y ;; w: w = y - 2j * x"
STEP = r"w: w in reals(shape=2) ;; b: b in reals() ;; g: g in reals(shape=2) ;; \eta: eta in reals(0.1, 1)"
TWINS = [  # symbols, a true claim, and the slip that makes it false
    (JOINT, r"p(y \mid x) = \frac{p(x | y) p(y)}{p(x)}", ("p(x | y)", "p(y | x)")),
    (JOINT, r"p(x) = \sum_y p(x, y)", ("p(x, y)", "p(x|y)")),
    (JOINT, r"p(x, y) = p\left(y \middle| x\right) p(x)", ("p(x)", "p(y)")),
    (rf"{X} ;; p(x; \theta): p(x, t) = t * x**2", r"p(x; y) = y x^2", ("x; y", "y; x")),
    (rf"{EVENTS} ;; P(A \cap B): both = a * c", r"P(A \cap B) = P(B|A) P(A)", (") P(A)", ") P(B)")),
    (TESTS, r"P(D = 1 \mid H = 0) = 1 - P(D = 0 \mid H = 0)", (r"0 \mid H = 0", r"0 \mid H = 1")),
    (
        r"P(H = 1 | D = 0): a in reals(0, 1) ;; P(H = 0 | D = 0): b = 1 - a",
        r"P(H=1 \mid D=0) + P(H=0 \mid D=0) = 1",
        ("H=0", "H=1"),
    ),
    (
        KL + r"D_{KL}(P \| Q): kl(p, q) = p @ np.log(p / q)",
        r"D_{KL}(p || q) = \sum_i p_i \log \frac{p_i}{q_i}",
        ("p || q", r"q \Vert p"),
    ),
    (KL + r"H[p]: H(p) = -p @ np.log(p)", r"H[q] = -\sum_i q_i \log q_i", ("H[q]", "H[p]")),
    (f"{X} ;; f(x): f(x) = x + 1", r"f[|x - y|] = f(|y - x|)", ("(|y - x|)", "(y - x)")),
    (BOLD, r"[\mathbf{W}\mathbf{v}]_i = \sum_j w_{ij} v_j", ("w_{ij}", "W_{ji}")),
    (BOLD, r"[\mathbf{W}^\top]_{i,j} = \sum_k \delta_{jk} W_{ki}", ("{jk}", "{ik}")),
    (BOLD, r"\frac{\partial v_i}{\partial v_j} = \delta_{ij}", (r"\delta_{ij}", r"\delta_{ik}")),
    (
        rf"{BOLD} ;; v_k: entry(k) = v[k - 1] ;; s: s = v @ v",
        r"\frac{\partial s}{\partial v_k} = 2 v_k",
        ("2 v_k", "2 v_j"),
    ),
    (
        rf"{INDICES} ;; \mathbf{{\hat y}}: y in reals(shape=3)",
        r"\|\hat{\mathbf{y}}\|^2 = \sum_j \hat{y}_j^2",
        ("j^2", "j"),
    ),
    (PLAIN, r"v[j + k]^2 = v_{k+j} v[k + j]", ("v[j + k]^2", "(v[j] + v[k])^2")),
    (BOLD, r"\mathbf{WW}^\top = \mathbf{W} (\mathbf{W})^\top", (r"WW}^\top", "WW}")),
    (PLAIN, r"A[i, j] = A[i][j]", ("[i][j]", "[j][i]")),
    (f"{PLAIN} ;; s: s = A @ u", r"s[i] = \sum_j A[i, j] u[j]", ("u[j]", "u[i]")),
    (f"{X} ;; {N} ;; a: a = 2 * x", r"a[n + 1]^2 = 2x (n + 1)^2", ("2x", "4x^2")),
    (
        f"{PLAIN} ;; i_1: a in indices(3) ;; i_2: b in indices(3)",
        r"A_{i_1 i_2} = A_{i_1, i_2}",
        ("_1, i_2", "_2, i_1"),
    ),
    (
        f"{PLAIN} ;; T_{{ijk}}: T(i, j, k) = range(99)[9 * i + 3 * j + k]",
        "T_{ijk} = 9i + 3j + k",
        ("ijk", "ikj"),
    ),
    (f"{PLAIN} ;; v_{{1:t}}: upto(t) = v[:t].sum()", r"v_{1:k} = \sum_{m=1}^{k} v_m", ("1:k", "1:j")),
    (f"{PLAIN} ;; v_{{<t}}: before(t) = v[:t - 1].sum()", r"v_{<k+1} = v_{<k} + v_k", ("+ v_k", "+ v_j")),
    (SQUARE, r"|2A| = 2^n |A|", ("2^n", "2")),
    (SQUARE, r"|AB| = \det A \cdot |B|", ("AB", "A + B")),
    (SETS, r"|A \cup B| = |A| + |B| - |A \cap B|", ("- |A", "+ |A")),
    (SETS, r"A \setminus (B \cup C) = (A \setminus B) \cap (A \setminus C)", (r"\cap", r"\cup")),
    (SETS, r"A \cap B \subset A \subseteq A \cup C", (r"\cap", r"\cup")),
    (SETS, r"(A \setminus B) \cap B = \emptyset", (r"\cap B", r"\cap A")),
    ("", r"\{3, 4\} \cup \{5\} = \{5, 4, 3\}", ("4, 3", "4, 6")),
    ("", r"[0, 2) \cap (1, 3] = (1, 2)", ("(1, 2)", "(1, 2]")),
    ("", r"\mathbb{N} \subset \mathbb{Z} \subsetneq \mathbb{R}", ("{N}", "{R}_+")),
    (N, r"\frac{n(n+1)}{2} \in \mathbb{N}", ("{2}", "{4}")),
    (X, r"(x - y)^2 \in \mathbb{R}_+", ("^2", "^3")),
    (N, r"|\{k \in \{1, \dots, 2n\} : k \bmod 2 = 0\}| = n", ("2n", "3n")),
    (SETS, r"\{a \in A \mid a \notin B\} = A \setminus B", ("notin", "in")),
    ("", r"\{k^2 : k \in \{-1, 0, 1\}\} = \{0, 1\}", ("k^2", "k^3")),
    (f"{N} ;; v: v = np.arange(1, n + 1)**2", r"v_m = m^2 \quad \forall m \in \{1, \dots, n\}", ("m^2", "m")),
    (f"{X} ;; u: u = np.array([x, y]) ;; v: v = np.array([-y, x])", r"u \perp v", ("v", "(u + v)")),
    (N, r"n^5 \equiv n^9 \equiv n \pmod{5}", ("n^9", "n^8")),
    (N, r"(n + 7) \bmod 7 = n - 7 \lfloor n/7 \rfloor", ("+ 7", "+ 6")),
    (N, r"3^{100 n} \equiv 1 \; (\text{mod } 101)", ("100", "99")),
    (Z, r"e^{z} = e^x (\cos y + i \sin y)", ("+ i", "- i")),
    (Z, r"z \bar{z} = |z|^2 \ge x^2", (r"\bar{z}", "z")),
    (Z, r"\overline{z w} = z^* \bar w", ("z^*", "z")),
    (Z, r"\operatorname{Re}(z^2) + \Im z = x^2 - y^2 + y", ("Im", "Re")),
    (Z, r"\frac{d}{dx} e^{ix} = i e^{ix}", ("= i", "= -i")),
    (Z, r"e^{i\pi} = -1", ("-1", "1")),
    (f"{Z} ;; v: v = np.array([z, w])", r"v^H v = \|v\|^2", ("^H", r"^\top")),
    ("", r"-\log 0 = \infty", (r"-\log", r"\log")),
    (X, r"-x \log 0 + y = \infty", ("-x", "x")),
    (f"{PLAIN} ;; I:", r"(A + 2I) u = Au + 2u", ("2I", "2")),
    (BOLD, r"\mathbf{1}^\top (\mathbf{v} - \mathbf{1}) = \sum_i v_i - 3", ("- 3", "- 1")),
    (BOLD, r"\mathbf{W}^0 - \mathbf{I} = \mathbf{0}", (r"\mathbf{I}", r"\mathbf{1}\mathbf{1}^\top")),
    (N, r"\operatorname{tr}(\mathbf{I}_n) = \mathbf{1}_n^\top \mathbf{1}_n = n", ("= n", "= 1")),
    (
        rf"{X} ;; \mathbf{{1}}: ones = np.ones(2)",
        r"\mathbf{1}[x > y] = \mathbf{1}(y < x)",
        ("y < x", "y > x"),
    ),
    (f"{PLAIN} ;; T: T in integers(2, 4)", r"u^T u = \|u\|^2", ("^2", "^T")),
    (f"{STEP} ;; w_next = w - eta * g", r"w_1 \leftarrow w_1 - \eta g_1", ("g_1", "g_2")),
    (
        f"{STEP} ;; w_next = w - eta * g ;; b_next = b - eta",
        r"(w, b) \gets (w, b) - \eta \, (g, 1)",
        ("g, 1", "g, b"),
    ),
    (
        f"{STEP} ;; g_next = b * g + w ;; w_next = w - eta * g_next",
        r"g \leftarrow b g + w, \quad w \leftarrow w - \eta g",
        (r"\eta g", r"\eta (b g + w)"),
    ),
    (f"{X} ;; Q(x): Q(x) = x**2 ;; Q_next(x) = x**2 / 2", r"Q(y) \leftarrow Q(y) / 2", ("/ 2", "/ 3")),
    (f"{X} ;; s_t: s = x + y", r"s_t \leftarrow x + y", ("+", "-")),
]
NOTATION = re.compile("not declared|cannot read|may be|is not a")


@pytest.mark.parametrize(("symbols", "claim", "slip"), TWINS, ids=[row[1] for row in TWINS])
def test_a_true_claim_passes_and_its_twin_fails_for_its_slip(symbols, claim, slip):
    assert fault(symbols, claim) == ""
    assert slip[0] in claim
    found = fault(symbols, claim.replace(*slip))
    assert found
    assert not NOTATION.search(found)


DEFINITIONS = [  # symbols, definitions, what follows, and its slip
    (f"{X} ;; f(t):", ["f(t) = t^3"], "f'(x) = 3x^2", ("3x", "2x")),
    (f"{X} ;; f(t): ;; g(t):", [r"f(t) = t + y, \quad g(u) = f(u)^2"], "g(x) = (x + y)^2", ("+ y", "+ x")),
    (f"{X} ;; f_n(t):", ["f_n(t) = t^n"], "f_2(x) f_3(x) = f_5(x)", ("f_5", "f_6")),
    (f"{PLAIN} ;; z_i:", ["z_i = 2 u_i"], r"\sum_j z_j u_j = 2 \|u\|^2", ("z_j", "z_i")),
    (f"{PLAIN} ;; z_m:", ["z_m = 2 u_m"], "z_1 + z_k = 2(u_1 + u_k)", ("z_1", "z_2")),
    (f"{X} ;; W_q:", ["W_q = 2x"], "W_q^2 = 4x^2", ("4", "2")),
    (
        f"{X} ;; r(t):",
        [r"r(t) = \begin{cases} t & \text{if } t > 0 \\ 0 & \text{otherwise} \end{cases}"],
        "r(x - y) + r(y - x) = |x - y|",
        ("+ r", "- r"),
    ),
    (
        rf"{BOLD} ;; \mathbf{{h}}:",
        [r"\mathbf{h} = \mathbf{W}\mathbf{v}"],
        r"h_i = \sum_j W_{ij} v_j",
        ("ij", "ji"),
    ),
    (rf"{X} ;; \hat{{y}}: guess = ... ;; e: e = guess - y", [r"\hat{y} = 2x"], "e = 2x - y", ("2x", "x")),
    (f"{X} ;; f(t): ;; c: c = f(x) + f(1)", ["f(t) = t^2"], "c = x^2 + 1", ("+ 1", "+ 2")),
    (
        rf"{EVENTS} ;; P(A \mid B):",
        [r"P(A \mid B) = \frac{P(B \mid A) P(A)}{P(B)}"],
        r"P(A|B) P(B) = P(B|A) P(A)",
        ("P(B) =", "="),
    ),
    (f"{SETS} ;; S:", [r"S = A \cup B"], r"A \subseteq S", ("A", "C")),
    (f"{X} ;; {N} ;; a_t: ;; a_0: a0 in reals()", ["a_{t+1} = x a_t"], "a_n = x^n a_0", ("x^n", "x^{n+1}")),
    (
        "n: n in integers(2, 400) ;; F_n:",
        [r"F_0 = 0, \quad F_1 = 1, \quad F_n = F_{n-1} + F_{n-2}"],
        "F_{n+1} F_{n-1} - F_n^2 = (-1)^n",
        ("(-1)^n", "1"),
    ),
    (
        f"{N} ;; g(m):",
        [r"g(m) = \begin{cases} 1 & m = 0 \\ m \, g(m - 1) & m > 0 \end{cases}"],
        "g(n) = n!",
        ("n!", "(n-1)!"),
    ),
    (
        f"{X} ;; s_t: ;; s_{{t-1}}: old in reals()",
        [r"s_t \leftarrow s_{t-1} + x"],
        "s_t - x = s_{t-1}",
        ("- x", "+ x"),
    ),
]


@pytest.mark.parametrize(
    ("symbols", "given", "claim", "slip"), DEFINITIONS, ids=[d[1][0] for d in DEFINITIONS]
)
def test_what_follows_from_a_definition_is_held_to_it(symbols, given, claim, slip):
    assert fault(symbols, *given, claim) == ""
    found = fault(symbols, *given, claim.replace(*slip))
    assert found
    assert not NOTATION.search(found)


VALUE = f"{X} ;; f: f = x**2"
FUNCTION = f"{X} ;; f(x): f(x) = 2 * x"
REFUSED = [  # symbols, formulas, words of the fault, and the last formula once its advice is followed
    (VALUE, ["f(x) = x^3"], "a function's value or a product", r"f \cdot (x) = x^3"),
    (VALUE, ["f(0) = 0"], "a function's value or a product", r"f \cdot (0) = 0"),
    (FUNCTION, [r"f^{-1}(x) = \frac{1}{2x}"], "or the inverse function", r"f(x)^{-1} = \frac{1}{2x}"),
    (FUNCTION, ["f^2(x) = 4x^2"], "applied repeatedly", "f(x)^2 = 4x^2"),
    (X, ["x^{(2)} = x^2"], "x^{(2)} is not declared", ""),
    (X, ["x^* = x"], "x^* is not declared", ""),
    (X, [r"\bar{x} = x"], r"\bar{x} is not declared", ""),
    (PLAIN, [r"u' u = \|u\|^2"], r"for a transpose write ^\top", r"u^\top u = \|u\|^2"),
    (f"{PLAIN} ;; T: T = 1", ["A^T = A"], "a transpose or a power", ""),
    (PLAIN, ["|u|_1 = |u_1|"], "a norm or an entry", r"\|u\|_1 \ge |u_1|"),
    (PLAIN, [r"v[\frac{2k}{2}] = k v"], "an entry or a product", r"v \cdot [\frac{2k}{2}] = k v"),
    (PLAIN, ["A_{ij+1} = A_i"], "one index or several", ""),
    (Z, [r"\frac{d}{dz} \bar{z} = 1"], "must be real", ""),
    (Z, [r"\sqrt[3]{z} = z"], "must be real", ""),
    (PLAIN, ["v[0] = v[0]"], "to count from 0", ""),
    (PLAIN, ["v_{1:k} = v"], "is no index", ""),
    (f"{BOLD} ;; v: size = v @ v", ["v_1 = v"], "which is a single number, or of", ""),
    (rf"{X} ;; p(y \mid x): p(y, x) = x * y", [r"p(x \mid y) = xy"], r"p(x \mid y) is not declared", ""),
    (JOINT, ["p(1) = p(1)"], "may be p(", ""),
    (rf"{X} ;; q(x \mid y): q = x * y", [r"q(2 \mid y) = xy"], "is one value", r"q(x \mid y) = xy"),
    (EVENTS, [r"P(A \mid B) = P(B \mid A)"], r"P(A \mid B) is not declared", ""),
    (
        "m: m in integers(2, 3) ;; n: n in integers(2, 3) ;; A: A in reals(shape=(m, n))",
        ["|A| = |A|"],
        "only sometimes square",
        "|A_{12}| = |-A_{12}|",
    ),
    ("A: A = [[1, 2], [3, 4]]", ["|A| = 2"], "a matrix or a set", ""),
    (SETS, [r"A \cup B \cap C = A"], "add parentheses", ""),
    (SETS, [r"A \subset A \cup A"], "always equal", r"A \subseteq A \cup A"),
    (N, [r"n - 1 \in \mathbb{N}"], "texts differ", r"n - 1 \in \mathbb{N}_0"),
    ("", [r"\{t \in \mathbb{R} : t^2 < 2\} \subseteq (-2, 2)"], "infinite sets", ""),
    ("", [r"|\{1, \dots, 10^{9}\}| = 1"], "over 20,000", ""),
    (X, [r"x \perp y"], "independence", ""),
    (N, [r"n + 2 \bmod 2 = n"], "add parentheses", r"n + (2 \bmod 2) = n"),
    (N, [r"n \equiv n \pmod{0}"], "must be positive", ""),
    (X, [r"e^{60x} \equiv 0 \pmod{2}"], "rounding hides", ""),
    (Z, [r"z \le z + 1"], "no order", r"\Re z \le \Re z + 1"),
    (Z, [r"\max(z, w) = z"], "must be real", ""),
    (Z, ["z = 0.5"], "imaginary part", ""),
    (Z, ["z = 1.5 + 0.25 i"], "differ", ""),
    (
        f"{Z} ;; v: v = np.array([z, w])",
        [r"\langle v, v \rangle = 1"],
        "either side",
        r"\bar{v}^\top v = \|v\|^2",
    ),
    ("", [r"e^{1000} = \infty"], "too large", ""),
    ("", [r"10^{400} = \infty"], "differ", r"10^{400} < \infty"),
    ("", [r"e^{700} e^{700} = \infty"], "too large", ""),
    ("", [r"-\log e^{-1000} = \infty"], "too large", ""),
    ("", [r"-\log(1 - \sigma(50)) = \infty"], "too large", ""),
    ("", [r"\frac{1}{0} = \infty"], "infinite", ""),
    ("a: a = np.exp(1000.0)", [r"a = \infty"], "too large", ""),
    ("", [r"\mathbf{1}^\top \mathbf{1} = 1"], "gives its size", r"\mathbf{1}_2^\top \mathbf{1}_2 = 2"),
    ("I:", [r"\det(2I) = 2"], "gives its size", r"\det(2I_1) = 2"),
    (X, [r"x \leftarrow x + 1"], "x_next", ""),
    (f"{N} ;; a_n:", ["a_n = 2 a_{n-1}"], "no first term", ""),
    (f"{N} ;; a_n:", ["a_0 = 5", "a_n = 2^n"], "was given as 5", ""),
    (f"{N} ;; a_n:", ["a_0 = 5", "a_n = a_{n+1}"], "no first term", ""),
    (f"{N} ;; a_n:", ["a_0 = 1", "a_n = a_{n-1}", "a_{10^6} = 1"], "2,000 steps", "a_{1000} = 1"),
    (f"{X} ;; f(t):", ["f(t) = t + x", "f(t) = x + t"], "t is not declared", "f(y) = x + y"),
    (f"{X} ;; W_q:", ["W_q = 2x", "W_y = 2x"], "W_y is not declared", ""),
]


@pytest.mark.parametrize(("symbols", "formulas", "words", "cure"), REFUSED, ids=[r[1][-1] for r in REFUSED])
def test_what_cannot_be_read_in_one_way_is_a_fault_with_a_cure(symbols, formulas, words, cure):
    found = fault(symbols, *formulas, page={"x": 1.0, "y": 1.0})
    assert found
    assert words in found
    if cure:
        assert fault(symbols, *formulas[:-1], cure) == ""


def test_a_worked_update_is_about_the_next_value():
    symbols = "w: w in reals() ;; w_next = w / 2"
    assert fault(symbols, r"w \leftarrow w / 2 = 0.25", page={"w": 0.5}) == ""
    assert "0.25" in fault(symbols, r"w \leftarrow 0.5", page={"w": 0.5})


NAMES = r"""\mathbf{W}_{\textrm{xh}} \hat{\mathbf{y}}^{(i)} \mathsf{X} \boldsymbol\theta \text{loss} p_{t+1}^e
y_{<t} x_{1:t} \bar{x} \varGamma x^* x' \underline{c} \mathbb{1} \mathbb{E}[X] KL(P\|Q) f^{-1}(y)""".split()


@pytest.mark.parametrize("tex", NAMES)
def test_a_name_can_be_declared(tex):
    symbols = f"{tex}: a in reals(1, 2) ;; b: b = 2 * a"
    assert fault(symbols, f"b = 2 {tex}") == ""
    assert "differ" in fault(symbols, f"b = 3 {tex}")


@pytest.mark.parametrize(
    ("tex", "truth"),
    [
        ("z^w", lambda z, w: z**w),
        (r"\log(z) / w - \sqrt{z}", lambda z, w: mpmath.log(z) / w - mpmath.sqrt(z)),
        (r"(z + 10^8) w - 10^8 w", lambda z, w: z * w),
        (r"\tanh(z^{20} / |z|^{20})", lambda z, w: mpmath.tanh(z**20 / abs(z) ** 20)),
    ],
)
def test_the_error_of_a_complex_value_covers_the_truth(tex, truth):
    table = table_of(Z)
    side = read_statements(Source(tex, 0, table))[0].chains[0].first
    with mpmath.workdps(40):
        for point in map(Space(table, {}).point, range(30)):
            value = side.value(point)
            miss = abs(truth(mpmath.mpc(point.raw("z")), mpmath.mpc(point.raw("w"))) - value.data)
            assert miss <= value.error < 1e-5


class Tensor:
    """Like a tensor that requires grad, it gives up its numbers only once detached."""

    def __init__(self, data, *, attached=True):
        self.data, self.attached, self.dtype = np.asarray(data, np.float32), attached, "torch.float32"

    def detach(self):
        return Tensor(self.data, attached=False)

    def cpu(self):
        return self

    def numpy(self):
        if self.attached:
            raise RuntimeError("it requires grad")
        return self.data

    def __array__(self, *_, **__):
        return self.numpy()


def test_tensors_and_sympy_numbers_are_values():
    assert lift(sympy.Rational(1, 3)).exact == Fraction(1, 3)
    assert lift(sympy.sqrt(2) + sympy.I).data == pytest.approx(2**0.5 + 1j)
    assert lift([Tensor(1), Tensor(2)]).data.tolist() == [[1], [2]]
    with pytest.raises(FormulaError, match="subs"):
        lift(sympy.Symbol("x") + 1)
    symbols = f"{X} ;; t: t = Tensor([x, y]) ;; M: M = sympy.Matrix([[x, 1], [sympy.pi, y]])"
    page = {"Tensor": Tensor}
    assert fault(symbols, "t_1 t_2 = xy", r"|M| = xy - \pi", page=page) == ""
    assert "differ" in fault(symbols, "t_1 t_2 = 1.001 xy", page=page)


@pytest.mark.parametrize(
    ("symbols", "claim", "label"),
    [
        (JOINT, r"p(x, y) = p(y \mid x) p(x)", "exchange#1"),
        (SETS, r"|A \cup B| = |A| + |B \setminus A|", r"\cup→\cap#1"),
        (Z, r"z - \bar{z} = 2i \Im z", "drop-conjugate#1"),
        (BOLD, r"\delta_{ij} = \mathds{1}[i = j]", r"\delta→1#1"),
        (N, r"n^3 \equiv n \pmod{3}", "3→4#2"),
    ],
)
def test_every_slip_is_caught(symbols, claim, label):
    source = Source(claim, 0, table_of(symbols))
    read_statements(source)
    slips = {name: tex for name, _, tex in alterations(source)}
    assert label in slips
    assert [tex for tex in slips.values() if not fault(symbols, tex)] == []


def test_a_page_with_definitions_and_densities_passes_with_alterations(faults):
    page = r"""
    ```symbols
    p(x) | the prior | prior in reals(0.1, 0.4)
    p(y) | the evidence | evidence in reals(0.5, 1)
    p(y | x) | the likelihood | likelihood in reals(0.1, 1)
    p(x | y) | the posterior |
    p(x, y) | the joint probability |
    ```

    $$ p(x, y) = p(y \mid x) \, p(x), \qquad p(x \mid y) = \frac{p(x, y)}{p(y)} $$

    $$ p(x \mid y) \, p(y) = p(y \mid x) \, p(x) $$
    """
    assert faults(page, alter=True) == []
    assert faults(page.replace(r"\, p(y) =", "="))
