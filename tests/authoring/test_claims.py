"""Which numbers claim something, and what becomes of those that no code computes."""

import random

import pytest

from mathlib.authoring.settings import Settings
from mathlib.authoring.source import read_page
from mathlib.authoring.source.wording import wording_of

CODE = "```python\nimport numpy as np\na, b, names = 3, 5, ['up', 'down']\n```\n\n"

TWINS = [  # a page that passes, and its twin that does not
    # Citations, references, names and dates.
    ("It is old (Rosenblatt, 1958; Minsky and Papert 1969a, p. 12).", "It is slow (steps, 1958)."),
    ("Rumelhart et al. (1986) and *Hebb* (1949, pp. 60–63) agree.", "Adam needs many (1986)."),
    ("As Gödel (1931) says.", "Many steps. (About 1900) With Adam 2000; no more."),
    ("It is known [12], as shown in [4] and by others [1, 5–7].", "The shape is [3, 7]."),
    ("[1] Cauchy, on descent.", "It lies in [1, 5]."),
    ("By equation (4) and Eqs. (1.2) and (1.3).", "The mean (4) is high."),
    ("$$ 1 + 1 = 2 \\tag{7} $$\n\nIt follows from (7).", "$$ 1 + 1 = 2 \\tag{7} $$\n\nIt follows from (8)."),
    ("Steps 1 to 3 run in Stage 2, as in step 4, on line 120.", "It stops at step 4."),
    ("Layer 0 is the input.", "Layer 0.5 is odd."),
    ("A 2D or 3-D view of ResNet-50, GPT-3.5 and top-5 error.", "It is N-1."),
    ("The 1st and 95th.", "It took 1980s."),
    ("In the 1950s and 1960s, or the mid-1980s.", "The 1985s run."),
    ("On March 3, 2021, 2021-03-04, 5 Sept. 2021 and in May 2022.", "In March 14 birds left."),
    # Formulas made only of numbers.
    ("It is $x^2 + 1$, or $\\sigma(0)$, or $\\mathrm{ReLU}(0)$.", "It is $1$."),
    ("It is $2n$.", "It is $2\\pi$."),
    ("It is $[0, x]$.", "It is $\\left[0, \\infty\\right)$."),
    ("It is $\\frac{x}{2}$.", "It is $-\\tfrac{1}{2}$."),
    ("It is $2 \\times n$.", "It is $2 \\times 2$."),
    ("It is $\\text{fan}/2$.", "It is $2\\,\\text{layers}$."),
    ("It is $\\{0, 1\\}^n$.", "It is $\\{0, 1\\}$."),
    ("It is $\\log_2 x$.", "It is $\\sqrt{2}$."),
    ("$\\begin{pmatrix} 1 & x \\end{pmatrix}$", "$\\begin{pmatrix} 1 & 0 \\\\ 0 & 1 \\end{pmatrix}$"),
    # Given and quoted.
    ("Take $0$ or $1$, e.g. for 7 rows.<!--given-->", "It is 7. Take $0$.<!--given-->"),
    ("Take 7<!--given--> rows.", "Take 7<!--given--> rows and get 8."),
    ("It is 3<!--= a --> for 7 rows.<!--given-->", "It is 4<!--= a --> for 7 rows.<!--given-->"),
    ("When $n = 3$<!--given-->.", "When $n = 3$."),
    ("| x | y |\n|-|-|\n| 7 | 8 |\n<!--given-->", "| x | y |\n|-|-|\n| 7 | 8<!--given--> |"),
    ("<!-- given the above, say more -->", "Nothing here.<!--given-->"),
    ("7 and 8<!--quoted: x -->", "7<!--quoted: x --> and 8"),
    ("| x |\n|-|\n| 7 |\n| 8<!--quoted: x --> |", "| x |\n|-|\n| 7<!--quoted: x --> |\n| 8 |"),
    # Relations in prose.
    ("From 3<!--= a --> -> 5<!--= b -->.", "So 3<!--= a --> >= 5<!--= b -->."),
    ("> 3<!--= a -->\n> 5<!--= b -->", "So **3**<!--= a --> &gt; $5$<!--= b -->."),
    ("With x = 3 and y = 5.<!--given-->", "So 3 m = 5 m.<!--given-->"),
    ("| 3<!--= a --> | ≤ 5<!--= b --> |\n|-|-|", "So $3$ ≈ $5$.<!--given-->"),
    ("So 3<!--= a --> is less than 5<!--= b -->.", "So 3<!--= a --> is greater than 5<!--= b -->."),
    ("So 3<!--= a --> is below 5<!--= b -->.", "So 3<!--= a --> is below 6<!--= b -->."),
    ("So 5<!--= b --> is at most 5<!--= b -->.", "So 5<!--= b --> is below 5<!--= b -->."),
    ("The loss at 5<!--= b --> is below 4<!--= a -->.", "The loss 5<!--= b --> is below 3<!--= a -->."),
    ("- 3<!--= a --> is below 5<!--= b -->", "- 3<!--= a --> exceeds 5<!--= b -->"),
    ("So 5 is 3 too many.<!--given-->", "So 5 equals 3.<!--given-->"),
    ("The padding for 3 × 3 is 5.<!--given-->", "So 3 times 3 is 5.<!--given-->"),
    # Questions.
    ("<!--ask a * 0.5, places=1 -->", "<!--ask 3 * 0.5, places=1 -->"),
    ("<!--ask places=1, answer=a -->", "<!--ask places=a, answer=1.5 -->"),
    ("<!--ask np.sqrt(a), places=1 -->", "<!--ask np.float64(1.7), places=1 -->"),
    ("<!--ask names[a > b], among=names -->", "<!--ask 'up', among=names -->"),
]


@pytest.mark.parametrize(("right", "wrong"), TWINS)
def test_the_page_passes_and_its_twin_fails(faults, right, wrong):
    assert faults(CODE + right) == []
    found = faults(CODE + wrong)
    assert found
    assert not any("checker failed" in fault for fault in found)


def test_a_description_holds_no_claim(faults):
    assert faults("---\ndescription: Part 2, on CIFAR-10 in 3D.\n---\nWords.") == []
    (fault,) = faults("---\ntitle: A description\ndescription: 9 Runs fail.\n---\nWords.")
    assert fault.startswith("3: a description cannot bind 9")


def test_each_number_is_recorded_as_what_it_is(check):
    text = "Take 7 or two.<!--given--> Three<!--= a --> are twice a third"
    text += " of 2 million<!--= 4e5 * b --> in Step 4."
    report = check(CODE + text)
    assert report.faults == []
    assert [(c.text, c.status) for _, c in sorted(report.checks.items())] == [
        ("7", "given"),
        ("two", "given"),
        ("Three", "checked"),
        ("twice", "unchecked"),
        ("a third", "unchecked"),
        ("2", "checked"),
    ]


def test_any_jumble_of_markup_can_be_read(tmp_path):
    pieces = """3 0.5 −2 10 10<sup>2</sup> half two thirds million $ $2$ $-$ $$ \\( <b> </b> <br> &lt; &#2; |
        <!--given--> <!-- --> ![ ] ( ) [ ]( ` * _ > # = % Step Name 1999 \ue010""".split()
    pieces += [" ", " ", "\n", "\n\n", "|-|-|\n", '<img alt="7">', "<!--= a -->"]
    rng, path = random.Random(0), tmp_path / "page.md"
    for _ in range(500):
        path.write_text("".join(rng.choices(pieces, k=25)), encoding="utf-8")
        page = read_page(path, Settings(tmp_path))
        for numeral in page.numerals:
            assert wording_of(page, numeral).factor
