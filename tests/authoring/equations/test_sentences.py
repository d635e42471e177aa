"""Which formulas are cases, and how far each reaches. `P` holds only for positive z, and `N` for negative."""

import pytest

SYMBOLS = r"""z: z in reals(-4, 4); w: w in reals(); y: y in choice(0, 1); a: a = sigmoid(z); s: s = 1 - 2 * y;
    J: J = (w - 1) ** 2 + 1; g(w): g(w) = w ** 3"""
P, N, UP, DOWN = "$|z| = z$", "$|z| = -z$", "$z > 0$", "$z < 0$"

RIGHT = [
    f"If {UP} then {P}, else {N}.",
    f"If {UP} then {P}. If not, then {N}.",
    f"If {UP} we have {P}, with $z^3 > 0$.",
    r"We have $a > \frac12$ when, and only when, $z > 0$.",
    r"Always $\sigma'(z) \le \frac14$, with equality at $z = 0$.",
    r"We have $z^2 + 1 \ge 2z$, with equality if and only if $z = 1$.",
    r"We have $z^2 + w^2 \ge 2zw$, with equality only when $z = w$.",
    r"Setting $\sigma''(z) = 0$ gives $z = 0$.",
    r"If $\sigma'(z) = \frac14$, then $z = 0$.",
    r"For every $z \ne 0$, $\frac{d}{dz} |z| = \operatorname{sign}(z)$.",
    r"$$ |z| = z \quad \text{if } z \ge 0, \qquad |z| = -z \quad \text{otherwise} $$",
    r"$$ |z| = z \quad \text{if } z \ge 0, \qquad |z| = -z \quad \text{if } z < 0 $$",
    r"$$ \begin{aligned} |z| &= z && \text{if } z \ge 0 \\ |z| &= -z && \text{otherwise} \end{aligned} $$",
    r"$$ \begin{aligned} |z| &= z && \text{if } z \ge 0 \\ &= -z && \text{otherwise} \end{aligned} $$",
    r"$$ |z| = z \quad \text{unless } z < 0 $$",
    r"$$ z^2 > 1 \quad \text{if } z > 1 \text{ or } z < -1 $$",
    r"$$ zw > 0 \quad \text{for } z > 0, \quad w > 0 $$",
    r"$$ zw > 0 \quad (z, w > 0) $$",
    r"$$ a > \tfrac12 \quad \text{exactly when } z > 0 $$",
    r"$$ \forall z > 0: |z| = z $$",
    f"If {UP}, then {P}.",
    f"Whenever {UP}, {P}.",
    f"For {UP} we have {P}, and for {DOWN} we have {N}.",
    f"For every {UP}, {P}.",
    f"{P} if {UP}, while {N} if {DOWN}.",
    f"{P} when {UP} and {N} when {DOWN}.",
    f"{P} (for {UP}).",
    f"{P}, provided that {UP}.",
    f"{P} unless {DOWN}.",
    f"{P} holds except when {DOWN}.",
    f"{P} if {UP}, and {N} otherwise.",
    f"If {UP}, then {P}; otherwise {N}.",
    f"If {UP}, then {P}. Otherwise, {N}.",
    f"If $z > 1$ then $z^2 > z$; if {DOWN} then {N}; otherwise $z^2 \\le z$.",
    f"Let {UP}. Then {P}.",
    f"Now assume {UP}.\n\nThen {P}.",
    f"Suppose that {UP}. Then\n\n$$ |z| = z, $$\n\nand so\n\n$$ |z|^3 = z^3. $$",
    f"$$ |z| = z $$\n\nwhere {UP}.",
    f"When {UP}:\n\n1. First, {P}.\n2. Second, $z^3 > 0$.",
    f"- When {UP}:\n    - {P}\n- When {DOWN}:\n    - {N}",
    f"When the score is {UP}, e.g. on the right, {P}.",
    "The size at $z = 2$ is $|z| = 2$.",
    f"{P} when {UP}, so $|z|^3 = z^3$.",
    f"On the side {UP}<!--case--> we have {P}.",
    f"We have {P} on the side {UP}<!--case-->.",
    f"If {UP} and $w > 0$, then $zw > 0$.",
    f"If {UP}, $w > 0$ and $y = 1$, then $zwy > 0$.",
    "Take $z = 1$, $w = 2$ and $y = 0$. Then $z + w + y = 3$.",
    "If $z^2 = 4$, then $z = 2$ or $z = -2$.",
    r"We have $a = \frac{1}{1 + e^{-z}}$, or $z = \log \frac{a}{1 - a}$.",
    r"We have $z^2 > 1$ exactly when $z > 1$ or $z < -1$.",
    r"We have $z^3 > 0$ iff $z > 0$.",
    r"We have $z > 1$ only if $z^2 > 1$.",
    r"When $s = -1$, the label is $y = 1$.",
    r"At $a = 0.8$, the slope is $\sigma'(z) = 0.16$.",
    r"At $a = 0.8$, the score is $z = 1.386$.",
    r"If $z + w = 1$ and $z - w = 0$, then $z = \frac12$.",
    r"If $\frac{dJ}{dw} = 0$, then $w = 1$ and $J = 1$.",
    r"If $J = 1$, then $w = 1$.",
    r"If $g(w) = w^3$, then $g'(w) = 3w^2$.",
    r"If $g(w) = 8$, then $w = 2$.",
    r"If $z > 0$, then $e^z > 1 + z$ and $\sin z < z$.",
    r"If $z \ne w$, then $(z - w)^2 > 0$.",
    r"If $z > 3.999$, then $z^2 > 15.99$.",
    r"When $z \in [1, 2]$, $z^2 \in [1, 4]$.",
    r"A map $f: \mathbb{R}^n \to \mathbb{R}$, or $f \colon A \rightarrow B$, and $p(y \mid x)$ claim nothing.",
]
WRONG = [
    f"If {UP} then {P}, else {P}.",
    f"If {UP} then {P}, whereas on the left {P}.",
    f"If {UP} then {P}, and for all scores {P}.",
    f"If {UP} we have {P}, with $z^2 > 1$.",
    "We never have $a < 1$.",
    r"If $z > 1$ then $a > \frac12$, and conversely.",
    r"Always $\sigma'(z) \le \frac14$, with equality at $z = 1$.",
    r"We have $z^4 \ge 2z^2 - 1$, with equality if and only if $z = 1$.",
    r"Setting $\sigma''(z) = 0$ gives $z = \frac{1}{100}$.",
    r"For every $z$, $\frac{d}{dz} |z| = \operatorname{sign}(z)$.",
    r"$$ |z| = z \quad \text{if } z \ge 0, \qquad |z| = 42z \quad \text{otherwise} $$",
    r"$$ |z| = z \quad \text{if } z \ge 0, \qquad |z| = 42z \quad \text{if } z \le 0 $$",
    r"$$ |z| = z \quad \text{if } z \ge 0, \qquad z^2 = 2z $$",
    r"$$ \begin{aligned} |z| &= z && \text{if } z \ge 0 \\ &= z + 0 && \text{otherwise} \end{aligned} $$",
    r"$$ |z| = z \quad \text{unless } z > 0 $$",
    r"$$ |z| = z \quad \text{as } z \ge 0 $$",
    r"$$ z > 1 \quad \text{if } z > 1 \text{ or } z < -1 $$",
    r"$$ a > \tfrac12 \quad \text{exactly when } z > 1 $$",
    f"If {UP}, then {N}.",
    f"If {UP}, {N}.",
    f"If {UP}, {N} and $z^3 > 0$, so $z^5 > 0$.",
    f"If {UP}, then $z > 1$.",
    f"If {UP}, we get {DOWN}.",
    "If we square it we get $z^2 = 2z$, so $z^3 = 2z^2$.",
    f"If {UP}, then {P}. In fact {P}.",
    f"If {UP}, then {P}, and in general {P}.",
    f"If {UP}, then {P}; otherwise {P}.",
    f"{P} if {UP}, and {P} otherwise.",
    f"{P} unless {UP}.",
    f"{P} fails when {DOWN}.",
    f"{P} when {UP}, and {P} elsewhere too.",
    f"If {UP} or $w > 0$, then {P}.",
    f"Unless {DOWN} and $w < 0$, {P}.",
    f"When {UP}:\n\n- {P}\n\nSo {P}.",
    f"- When {UP}, {P}\n- Always {P}",
    f"- When {UP}:\n    - {P}\n- And {P}",
    f"# When {UP}\n\nHere {P}.",
    f"| Case | Size |\n|---|---|\n| When {UP} | {P} |\n| Else | {P} |",
    f"Suppose {UP}.\n\n$$ |z| = z $$",
    f"For {UP},\n\n$$ |z| = z. $$\n\nWe also have {P}.",
    f"The unit is on when {DOWN}.",
    "We arrive at $z = 2$, so $z^2 = 4$.",
    r"The loss is least when $w = 2$, and there $J = 2$.",
    r"We have $a = \sigma(z)$, with $z = 2$.",
    r"We have $a = \sigma(z)$, where $a = 0.99$.",
    r"We have $J > 0$, where $J = w^2 + 1$.",
    r"With $a = z$, we get $a - z = 0$.",
    r"If $g(w) = w$, then $g'(w) = 3w^2$.",
    r"$$ J = w^2 \implies \frac{dJ}{dw} = 2(w - 1) $$",
    "If $z^2 = 4$, then $z = 2$.",
    "If $z^2 = 4$, then $z = 2$ or $z = -1$.",
    r"We have $a = \frac{1}{1 + e^{-z}}$, or $z = \log \frac{1 - a}{a}$.",
    r"We have $z^2 > 1$ exactly when $z > 1$.",
    r"We have $z > 1$ exactly when $z^2 > 1$.",
    r"We have $a > \frac12$ exactly when $z \ge 0$.",
    r"We have $a > 0.7$ exactly when $z > 0.85$.",
    r"We have $z^2 > 1$ only if $z > 1$.",
    r"When $s = -1$, the label is $y = 0$.",
    r"At $a = 0.8$, the score is $z = 1.387$.",
    r"If $z + w = 1$ and $z - w = 0$, then $z = 1$.",
    r"If $z w = z y$, then $w = y$.",
    r"If $z > -0.001$, then $|z| = z$.",
    r"If $z > 1$, then $z > 1.0001$.",
    r"If $z \ge 0$, then $e^z > 1 + z$.",
    r"If $z \ge 0$, then $\frac{d}{dz} |z| = 1$.",
    r"When $z \in [1, 2]$, $z^2 \in (1, 4]$.",
    r"When $z > 9$, $z < 0$.",
    r"When $n > 0$, $|z| = z$.",
    r"A map $f: x \mapsto x^2$, is more than a signature.",
    r"Here $z \mid w$.",
]


@pytest.mark.parametrize("text", RIGHT)
def test_a_right_sentence_passes(judge, text):
    assert judge(SYMBOLS, text) == []


@pytest.mark.parametrize("text", WRONG)
def test_a_wrong_sentence_fails(judge, text):
    found = judge(SYMBOLS, text)
    assert found
    assert not any("checker failed" in fault for fault in found)


def test_each_kind_is_recorded(check):
    page = r"""
    ```symbols
    z | a score | z in reals()
    L | a loss |
    ```

    We call $L = 3z^2$ the loss, and $z$ its score. If $z > 1$, then $L > 3$. So $1 - z$ and
    $\lim_z L \gg 0$<!--stated: a limit -->.
    """
    report = check(page)
    assert report.faults == []
    kinds = [c.status for _, c in sorted(report.checks.items()) if c.kind == "formula"]
    assert kinds == ["definition", "case", "checked", "unchecked", "stated"]
