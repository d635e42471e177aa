"""Right formulas pass and wrong ones fail, on their own line, for every construct that can be read."""

import pytest

PRELUDE = r"""
```python
import numpy as np
y, z, w, x = 1, 0.320308491154, np.array([0.7, -0.5]), np.array([0.42189900525, -0.049958374958])
u, v, c, d = np.array([1.0, 0.0]), np.array([0.4, -0.3]), 0.05, 2
```

```symbols
import numpy as np
from mathlib.activations import *
from mathlib.losses import *
y | label | y in choice(0, 1)
z | score | z in reals(-5, 5)
a | prediction | a = sigmoid(z)
\hat y | the same | y_hat = a
L | loss | L = binary_cross_entropy(y, a)
\ell(y, p) | loss function | binary_cross_entropy
\operatorname{ReLU}(z) | rectifier | relu
\operatorname{softmax}(z) | softmax | softmax
\operatorname{cost}(s, f) | a kink in code | zero_one_loss
s | signed label | s in choice(-1, 1)
f | signed prediction | f in reals(-2, 2)
d | length | d in integers(2, 4)
m | batch | m in integers(2, 5)
j | index | j in indices(d)
k | another | k in indices(d)
x | input | x in reals(shape=d)
w | weights | w in reals(shape=d)
u | input | u in reals(shape=d)
v | weights | v in reals(shape=d)
c | bias | c in reals()
r | weighted sum | r = u @ v + c
p | probabilities | p = softmax(x)
q(w) | bowl | q(w) = w @ w / 2
x^{(i)} | example | row(i) = X[i - 1]
\theta_t | iterate | theta(t) = 0.5**t * c
\Delta w | change | dw = -w
n | count | n in integers(1, 8)
\rho | chance | rho in reals(0, 1)
t | distance | t in reals(0, 1)
K | heads | K in outcomes(range(n + 1), [math.comb(n, i) * rho**i * (1 - rho) ** (n - i) for i in range(n + 1)])
import math
\mathcal{H} | hypotheses | H = [np.sin, np.cos]
h(z) | a hypothesis | h in choice(*H)
\nu | frequency | nu in reals(1e14, 1e15)
P | Planck's constant | planck = 6.626e-34
U | energy | U = planck * nu
E | nothing | E = np.zeros((0, 2))
```

```symbols vectors="row"
X | inputs | X in reals(shape=(m, d))
W^{[1]} | a square layer | W in reals(-1, 1, shape=(d, d))
b^{[1]} | biases | b in reals(-1, 1, shape=d)
Z^{[1]} | scores | Z = X @ W + b
A^{[1]} | activations | A = sigmoid(Z)
Y | labels | Y in choice(0, 1, shape=(m, d))
J | mean loss | J = binary_cross_entropy(Y, A).sum(axis=1).mean()
```

""".lstrip()
LINE = PRELUDE.count("\n") + 1

RIGHT = r"""
L = -y\log a - (1-y)\log(1-a)
L = -\bigl[y \ln \widehat y + (1-y) \ln (1-\widehat{y})\bigr].
a = \frac{1}{1+e^{-z}} = \frac1{1+\exp(-z)} = \sigma(z) = 1/(1+\mathrm{e}^{-z})
\frac{\partial L}{\partial z} = \frac{\partial L}{\partial a}\,\frac{\partial a}{\partial z} = \frac{a-y}{a(1-a)} \cdot a(1-a) = \boxed{a-y}
\begin{aligned} L = -\bigl( &y \log a \\ &\quad + (1 - y) \log(1 - a) \bigr) \end{aligned}
\boxed{\partial L/\partial z = a - y} \tag{3}
\begin{aligned} \frac{dL}{dz} &= -y(1-a) + (1-y)a && \text{multiply out} \\ &= -y + ya \\ &\quad + a - ya && \text{divide by } m \\[4pt] &= a - y \end{aligned}
\sigma'(z) = \sigma(z)(1-\sigma(z)) \le \frac14
\sigma''(z) = \frac{\partial^2 a}{\partial z^2} = a(1-a)(1-2a)
\frac{d}{dz}\tanh z = 1 - \tanh^2 z = \tanh'(z)
a = \sigma(z), \qquad L = \ell(y, a) \quad\text{and}\quad 0 < a < 1
L = \begin{cases} -\log a & \text{if } y = 1, \\ -\log(1-a) & \text{otherwise.} \end{cases}
L = -\log a \quad \text{if } y = 1
\operatorname{ReLU}(z) = \max(0, z) = \max\{z, 0\} = \frac{z + |z|}{2} = z\,\mathds{1}[z > 0]
\text{ReLU}(z) = z \quad \text{for } z \ge 0
\mathds{1}_{(-\infty,0)}(s f) = \mathbb{1}\{sf < 0\} = \mathds 1_{\{sf<0\}}
\mathds{1}_{(-\infty,0)}(s f) = \frac{1 - sf}{2} \quad \text{if } f \in \{-1, 1\}
\mathds{1}[sf<0] \le \log_2(1+e^{-sf})
w^\top x = \sum_{j=1}^{d} w_j x_j = \sum_j w_j x_j = \sum_{i=1}^d x_i w_i = \langle w, x\rangle = w \cdot x
\|w\|^2 = \lVert w \rVert_2^2 = w^{\mathsf T} w, \quad \|w\|_\infty = \max_j |w_j| \le \|w\|_1
\left|w^\top x\right| \le \left\|w\right\| \left\|x\right\|
\prod_{j=1}^d e^{x_j} = \exp\Big(\sum_j x_j\Big)
\sum_j p_j = 1, \quad p_j = \frac{e^{x_j}}{\sum_k e^{x_k}}, \quad p = \operatorname{softmax}(x)
\sum_{k \ne j} p_k = 1 - p_j
\frac{\partial p_j}{\partial x_k} = p_j(\mathds{1}[j=k] - p_k), \quad \frac{\partial p}{\partial x} = \operatorname{diag}(p) - pp^\top
\nabla q(w) = w, \quad \nabla_w (w^\top x) = x, \quad \nabla^2 q(w)\, x = x
Z^{[1]} = XW^{[1]} + b^{[1]}, \quad Z^{[1]}_{1j} = \sum_k X_{1k} W_{kj}^{[1]} + b_j^{[1]}
\frac{\partial J}{\partial W^{[1]}} = \frac1m X^\top (A^{[1]} - Y), \quad \nabla_{b^{[1]}} J = \frac{1}{m}\sum_{i=1}^m (A^{[1]} - Y)_{i,:}
\frac{\partial J}{\partial W^{[1]}_{jk}} = \frac1m \sum_{i=1}^m x^{(i)}_j (A^{[1]}_{ik} - Y_{ik})
\sigma'(Z^{[1]}) = A^{[1]} \odot (1 - A^{[1]}) = A^{[1]} - (A^{[1]})^{\odot 2}
(XW^{[1]})^\top = W^{[1]\top} X^\top = {W^{[1]}}^\top X^\top
X \in \mathbb{R}^{m \times d}, \quad w \in \mathbb R^d, \quad a \in (0, 1)
\begin{bmatrix} 1 & z \\ 0 & 1 \end{bmatrix}^{-1} = \begin{pmatrix} 1 & -z \\ 0 & 1 \end{pmatrix}
\theta_{n+1} = \frac{\theta_n}{2}, \quad \theta_0 = c, \quad \Delta w = -w
\sqrt{z^2} = |z|, \quad \sqrt[3]{e^{3z}} = e^z, \quad \lfloor z \rfloor \le z \le \lceil z \rceil
\sum_{i=0}^{n} \binom{n}{i} = 2^n, \quad n! = \prod_{i=1}^n i
U = P\nu = \nu\,\partial U/\partial \nu, \quad U - P\nu = 0
2z + 1 = 4 \iff z = 1.5
a = \tfrac12 \iff z = 0
z c = 1 \implies c = 1/z
\begin{vmatrix} z & 1 \\ c & 2 \end{vmatrix} = 2z - c, \quad \sin 30^\circ = \frac12, \quad w^{\mathrm T} x = x^\top w \label{eq:a}
z > 0 \iff a > \tfrac12
z > 1 \implies a > \tfrac12
\mathbb{E}[K] = n\rho, \quad \operatorname{Var}(K) = n\rho(1-\rho)
\mathbb{P}\left(\left|\frac{K}{n} - \rho\right| \ge t\right) \le 2e^{-2nt^2}
\max_{h \in \mathcal H} h(z) = \max(\sin z, \cos z)
\sum_{g \in \{-1,1\}^d} g^\top x = 0
\underbrace{(a - y)}_{\text{error}} x_1 = a x_1 - y x_1
a = \sigma(0.3203) = 0.5794
L = -\log a = -\log 0.5794 = 0.5458 \quad \text{at } y = 1
(a - y)x_1 = (-0.4206) \times 0.4219 = -0.1775
(a-y)\,x = -0.4206 \begin{bmatrix} 0.4219 \\ -0.0500 \end{bmatrix} \approx \begin{bmatrix} -0.1775 \\ 0.0210 \end{bmatrix}
\frac{\partial L}{\partial z} = 0.5794 - 1 = -0.4206
r = u_1 v_1 + u_2 v_2 + c = 1 \times 0.4 + 0 \times (-0.3) + 0.05 = 0.45 \quad \text{for } d = 2
x = (0.4219, -0.0500), \quad u = [1, 0], \quad a \approx 57.9\%, \quad L \approx 5.46 \times 10^{-1}
L = 0.5458 < \log 2 \approx 0.6931
\sigma(0) = 0.5, \quad 2 \times 2 + 2 + 2 + 1 = 9, \quad 3689 \times 5 = 18{,}445
\tanh z = 2\sigma(2z) - 1, \quad a = 0.5(1 + \tanh(z/2))
""".strip().split("\n")

WRONG = {
    r"L = -y\log(1-a) - (1-y)\log a": "differ",
    r"\frac{\partial L}{\partial z} = (a-y)\sigma'(z)": "differ",
    r"\frac{\partial J}{\partial W^{[1]}} = X^\top (A^{[1]} - Y)": "differ",
    r"\frac{\partial J}{\partial W^{[1]}} = \frac1m (A^{[1]} - Y)^\top X": "differ",
    r"\frac{\partial J}{\partial W^{[1]}} = \frac1m X (A^{[1]} - Y)": "transpose",
    r"\mathds{1}_{(-\infty,0)}(s f) = \frac{1 - s f}{2}": "differ",
    r"\mathds{1}_{(-\infty,0)}(s f) = \mathds{1}[sf \le 0]": "f = 0",
    r"\mathds{1}[sf<0] \le \log(1+e^{-sf})": "order",
    r"(a - y)x_1 = (-0.4206) \times 0.4219 = -0.1774": "write -0.1775",
    r"(a - y)x_1 \approx (-0.4206) \times 0.4218 \approx -0.1775": "0.4218",
    r"(a - y)x_1 \approx -0.4205 \times 0.4219 \approx -0.1775": "0.4205",
    r"(a-y)\,x_2 = (-0.42) \times (-0.05) = 0.02101": r"\approx",
    r"(a-y)\,x_2 = (-0.42) \times (-0.05) = 0.02100": "write 0.02101",
    r"r = u_1 v_1 + u_2 v_2 + c = 1 \times 0.4 + 0 \times (-0.4) + 0.05 = 0.45": "0.4",
    r"r = 1 \times 0.4 + 0 \times 0.7 + 0.05": "no effect",
    r"r = u_1 v_1 + c = 0.45": "differ",
    r"-\log 0.5790 \approx 0.5465": "not a declared value",
    r"\operatorname{cost}(s, f) + \operatorname{cost}(-s, f) = 1": "f = 0",
    r"U = P/\nu": "differ",
    r"U = 2P\nu": "differ",
    r"U = 0": "",
    r"U \le 0": "order",
    r"U + P\nu = 0": "differ",
    r"\partial U/\partial \nu = 2P": "differ",
    r"U = 9.999 \times 10^{-19}": "",
    r"z c = t \implies c = z t": "holds",
    r"z^2 + c^2 = 1 \implies z c = 0": "holds",
    r"c = z t \quad \text{if } z c = t": "differ",
    r"a = 1": "more digits",
    r"L = -\log a": "differ",
    r"a - y = a - 1": "differ",
    r"u_2 = -0.0": "written -0.0",
    r"10^{-13} = 10^{-14}": "differ",
    r"a = a = \sigma(z) = z": "step 3",
    r"\sigma'(z) \le \frac15": "order",
    r"a \approx \frac12 + \frac{z}{4}": "within",
    r"\log(-a) = \log(-a)": "NaN",
    r"\frac{1}{y - y} = \frac{2}{y - y}": "infinite",
    r"E = E": "empty",
    r"\sum_{i=2}^{1} z = \sum_{i=2}^{1} a": "no terms",
    r"\operatorname{ReLU}(z) = \begin{cases} 7 & z > 9 \\ \max(0, z) & \text{otherwise} \end{cases}": "case 1",
    r"a = 0 \quad \text{if } z > 9": "condition",
    r"z > 9 \implies a < 0": "nothing was tested",
    r"z > 1 \iff a > \tfrac12": "holds",
    r"a = \beta z": r"\beta is not declared",
    r"a^{[2]} = a a": "a^{[2]} is not declared",
    r"a = \int_0^1 z": r"\int",
    r"a \propto z": "not proportional",
    r"{a+y}^2 = (a+y)^2": "invisible",
    r"1/2a = \frac{1}{2a}": "two ways",
    r"w = w^\top": "×",
    r"w + x^\top = w + x^\top": "cannot add",
    r"X \in \mathbb{R}^{d \times m}": "not in",
    r"x_9 = x_9": "outside",
    r"a = a, \quad a - y": "nothing that can be tested",
    r"a = \sigma(z) \text{ times } y": "not a declared symbol",
    r"a = \sigma(z) \quad \text{since $y = 7$}": "unchecked",
    r"a = \sigma(z) \quad \text{about 0.9}": "0.9 is not checked",
    r"a = \sigma(z), \quad L = a": "differ",
    r"\begin{aligned} a &= \sigma(z) \\ -a &= z \end{aligned}": "differ",
    r"\mathbb{P}(|K/n - \rho| \ge t) \le e^{-2nt^2}": "order",
    r"9^{9^{9^{9}}} = 9^{9^{9^{9}}}": "too large",
    r"\sum_{i=1}^{10^{12}} i = 0": "over 20,000 terms",
    r"\sum_{i=1}^{999}\sum_{l=1}^{999}\sum_{o=1}^{999} z = z": "over 20,000 terms",
    "(" * 500 + "a" + ")" * 500 + "= a": "limit",
    r"\sqrt" * 900 + " a = a": "",
}


@pytest.mark.parametrize("tex", RIGHT)
def test_a_right_formula_passes(check, tex):
    report = check(f"{PRELUDE}$$\n{tex}\n$$\n")
    assert [fault.message for fault in report.faults] == []
    assert [c.status for c in report.checks.values() if c.kind == "formula"] == ["checked"]


@pytest.mark.parametrize(("tex", "words"), WRONG.items(), ids=[tex[:60] for tex in WRONG])
def test_a_wrong_formula_fails_on_its_line(check, tex, words):
    found = check(f"{PRELUDE}$$ {tex} $$\n").faults
    assert any(fault.place.line == LINE and words in fault.message for fault in found), [
        f.message for f in found
    ]


@pytest.mark.parametrize(
    "text",
    [
        r"When $y=1$, the loss is $L = -\log a$, and when $y=0$ it is $L = -\log(1-a)$.",
        r"$L = -\log a$ when $y=1$, and $L = -\log(1-a)$ when $y=0$.",
        "For $y = 0$ this is\n\n$$ L = -\\log(1-a) $$",
        r"If $sf < 0$ then $\mathds{1}[sf<0] = 1$.",
        r"At $z = 0$ we have $a = \frac12$.",
        r"At $a = 0.5794$ and $y=0$, $a - y = 0.5794$.",
        r"The score is $z = 0.3203$ and $u_2 = 0$.",
        r"When $\tau = 1$ or $N = 0.32$<!--= z -->, the symbols of a case need no declaration.",
        r"$a - y = -0.2$<!--worked a=0.8 -->",
        r"$\frac{\sigma(z+10^{-3}) - \sigma(z)}{10^{-3}} \approx \sigma'(z)$<!--within 1e-4 -->",
        r"$\lim_{z\to\infty} a = 1$<!--stated: a limit -->",
        r"The line $w^\top x = w^\top x$, or the set $z + c > 0$<!--case-->.",
        "$$ \\partial L/\\partial z = -y(1-a) + (1-y)a $$\n\nCancel:\n\n$$ = a - y = -0.4206 $$",
        r"$$\begin{aligned} a &= \sigma(z) \\ &= \frac12 && \text{at } z = 0 \end{aligned}$$",
        r"$$\begin{gathered} L = -\log a \\ \text{if } y = 1 \end{gathered}$$",
        r"$\mathbb{P}_S\left(K \ge 1\right)$, $\{z : z > 0\}$, $\begin{cases} a & z > 0 \\ y & z < 0 \end{cases}$",
        r"Only typeset: $\sum_{i=1}^m x_i$, $\mathds{1}[z<0]$, $W^{[3]}_{34}$ and $\beta^2$.",
    ],
)
def test_prose_gives_a_formula_its_cases(faults, text):
    assert faults(PRELUDE + text) == []


@pytest.mark.parametrize(
    "text",
    [
        r"When $y=0$, the loss is $L = -\log a$.",
        r"Take $y=1$. In general $L = -\log a$.",
        r"When $y=1$ or $y=0$, $L = -\log(1-a)$.",
        r"$L = -\log a$ when $y=1$ and $L = \log(1-a)$ when $y=0$.",
        r"When $y=1$, the loss is $L = 0$.",
        r"The input is $u_2 = 1$.",
        r"The score is $z = 0.3204$.",
        r"When $z = 0.9$ nothing binds the number.",
        r"When $y = 2$ no label fits.",
        r"Here $a - y = y - a$.",
        r"$\beta + \gamma = \gamma$",
        r"$a = 0.99$<!--stated: trust me -->",
        r"$a = z$<!--stated: -->",
        "$$ \\partial L/\\partial z = a - y $$\n\n$$ = y - a $$",
        "$$ L = a $$\n<!--case-->",
        r"$\alpah$",
        r"$(a + y)^2$ = $a^2 + y^2$",
        r"We end with $L = 0$.",
        *(f"${tex}$" for tex in ("[L = a]", "L {=} a", r"L \mathrel{=} a", r"L \leqq -1", r"\text{L = a}")),
        r"$\textcolor{red}{L = a}, y$",
        r"$\begin{cases} L = a \\ y = a \end{cases}$",
        r"$\mathds{1}[z < 0] (L = a)$",
        r"$$\begin{aligned} a &= \frac12 \\ &= \sigma(z) && \text{at } z = 0 \end{aligned}$$",
    ],
)
def test_prose_does_not_excuse_a_wrong_formula(faults, text):
    assert faults(PRELUDE + text)


def test_a_fault_names_the_row_the_sides_and_a_point(faults):
    rows = ["$$", r"\begin{aligned}", r"a &= \sigma(z) \\", r"&= 1 - \sigma(z)", r"\end{aligned}", "$$"]
    (fault,) = faults(PRELUDE + "\n".join(rows))
    assert fault.startswith(f"{LINE + 3}: step 2 fails")
    assert r"`\sigma(z)` is 0." in fault
    assert r"`1 - \sigma(z)` is 0." in fault
    assert "at z = " in fault


def test_alterations_that_pass_are_listed_until_their_reason_is_recorded(faults):
    formula = r"$s^3 a = s a$"
    assert any(
        "equivalent" in fault
        for fault in faults(PRELUDE + r"$s a s = a$ and $\frac{a}{s} = sa$, $\frac{1}{s} = s$", alter=True)
    )
    assert faults(PRELUDE + formula, alter=True) == []
    assert (
        faults(PRELUDE + r"$\frac{1}{s} = s$<!--equivalent flip#1: s is its own inverse -->", alter=True)
        == []
    )
    assert (
        "not an alteration that passes"
        in faults(PRELUDE + formula + "<!--equivalent flip#1: no -->", alter=True)[0]
    )
