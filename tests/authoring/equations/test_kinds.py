"""Whether a formula is a law, a worked example or a definition, and what the mark `is` adds."""

import json
import subprocess

import pytest

from mathlib.authoring import toolchain
from mathlib.authoring.equations.read.claiming import has_relation

SYMBOLS = r"w: w in reals(); y: y in choice(0, 1); t: t = 0.8 * y + 0.1; J: J = w**2 / 2; a: a = sigmoid(w)"
VALUES = "w, y, n = 1.0, 1, 4"


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("$$ t = 0.8 y + 0.1 $$", "$$ t = 0.9 y $$"),
        ("$$ J = 0.5 w^2 = 0.5 $$", "$$ J = 0.5 w = 0.5 $$"),
        ("$$ J = 0.5 w $$\n<!--worked-->", "$$ J = 0.5 w $$\n<!--worked w=3 -->"),
        (r"$0.3 \times 0.2 = 0.06$<!--given-->", r"$0.3 \times 0.2 = 0.07$<!--given-->"),
        (r"$a = 0.7311 = 0.73$", r"$a = 0.7 = 0.7311$"),
        (r"$2 \times 4$<!--is np.ones((2, n)).shape -->", r"$4 \times 2$<!--is np.ones((2, n)).shape -->"),
        (r"$a - 0.7 \approx 0$<!--worked-->", r"$a - y \approx 0$"),
        ("Here $J = 0.5$.", "For all weights, $J = 0.5$."),
        ("With a weight for each unit, $J = 0.5$.", "For each weight, $J = 0.5$."),
        ("It is always so that $J / w^2 = 0.5$ if $w > 0$.", "It is always so that $a = 0.7311$."),
        (r"$\frac12 < a = 0.7311 < 0.8$", r"$\frac12 < a = 0.7311 < 0.7$"),
        (r"$\sigma'(w) \le \sigma'(0) = 0.25$", r"$\sigma'(w) \le \sigma'(1) = 0.1966$"),
        (r"$a = 0.7311 \in (0.7, 0.8)$", r"$a = 0.7311 \in (0.8, 0.9)$"),
        ("The slope is $w$<!--is 2 * J / w if w else 0 -->.", "The slope is $w^2$<!--is w -->."),
        (r"$$ |w| \le 3 + y $$" "\n<!--is 3 + y -->", r"$$ |w| \le 4 + y $$" "\n<!--is 3 + y -->"),
        (r"$$ |w| \le 3 + y $$" "\n<!--is 3 + y -->", r"$$ |w| \le 2 + y $$" "\n<!--is 2 + y -->"),
        ("There are $2^{2}$<!--is n --> rows.", "There are $2^{3}$<!--is n --> rows."),
        (r"It is $\sqrt4$<!--is n / 2 -->.", r"It is $\sqrt4$<!--is np.sqrt(4) -->."),
        ("When $y = 1$ it is $0.9$<!--is t -->.", "It is $0.9$<!--is t -->."),
        ("It is $w + 1$<!--is 2 * w --><!--worked-->.", "It is $w + 1$<!--is 2 * w -->."),
        ("It is $w$<!--is w + 1e-7 --><!--within 1e-6 -->.", "It is $w$<!--is w + 1e-7 -->."),
        (
            r"$$ \frac{w^2}{2} $$" "\n\nis\n\n$$ = J $$",
            r"$$ \frac{w^2}{3} $$<!--given-->" "\n\nis\n\n$$ = J $$",
        ),
    ],
)
def test_a_formula_is_tested_as_its_kind(judge, right, wrong):
    assert judge(SYMBOLS, right, VALUES) == []
    assert judge(SYMBOLS, wrong, VALUES)


DEFINED = "w: w in reals(); x: x in reals(); L |  a loss |; f(x) | a function |"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (r"$L = (wx - 1)^2$ and $\partial L / \partial w = 2(wx - 1)x$", ""),
        (r"$L = (wx - 1)^2$ and $\partial L / \partial w = 2(wx - 1)$", "differ"),
        (r"$f(x) = wx^2$ and $L = f(2x) = 4wx^2$, so $f'(w) = 2w^2$", ""),
        (r"$f(x) = wx^2$ and $L = f(2x) = 2wx^2$", "differ"),
        (r"$L = w$, and later $L = x$", "differ"),
        (r"$2L = w$", "no value yet"),
        (r"$L = L + 1$", "itself"),
        (r"When $w > 0$, $L = w$", "cannot have a condition"),
    ],
)
def test_a_definition_gives_a_value_that_later_formulas_are_held_to(judge, text, words):
    found = judge(DEFINED, text)
    assert [words in fault for fault in found] == [True] * bool(words), found


def test_alterations_drop_each_term_and_factor(judge):
    symbols = "x: x in reals(); s: s in choice(-1, 1); u: u = 0.0; q: q = 1"
    found = " ".join(judge(symbols, "$x + u = x$ and $q x = x$", alter=True))
    assert "`x = x`" in found
    assert "drop-term#2" in found
    assert "drop-factor#1" in found


LIST_RELATIONS = r"""
import katex from "katex";
import { readFileSync } from "node:fs";
const source = readFileSync("node_modules/katex/dist/katex.mjs", "utf8");
const commands = [...source.matchAll(/"\\(\\[a-zA-Z]+)"/g)].map((match) => match[1]);
const signs = Array.from({ length: 0xa00 }, (_, index) => String.fromCodePoint(0x2100 + index));
const isRelation = (sign) => {
  try {
    return katex.renderToString(`a ${sign} b`, { output: "html", strict: false }).includes('class="mrel');
  } catch {
    return false;
  }
};
console.log(JSON.stringify([...new Set([...commands, ...signs])].filter(isRelation)));
"""


def test_every_relation_that_katex_knows_makes_a_claim():
    command = [toolchain.node(), "--input-type=module", "-e", LIST_RELATIONS]
    done = subprocess.run(command, cwd=toolchain.packages(), capture_output=True, text=True, check=True)
    signs = json.loads(done.stdout.splitlines()[-1])
    colons = {r"\colon", r"\vcentcolon", r"\dblcolon", r"\coloncolon", r"\ratio", r"\ordinarycolon", "∷"}
    assert len(signs) > 300
    assert [sign for sign in signs if not has_relation(f"a {sign} b") and sign not in colons] == []
