"""A bound number means what a reader takes it to mean, with the words and signs around it."""

import random
from decimal import Decimal
from fractions import Fraction

import pytest

from mathlib.authoring.numerals import in_prose

IMPORTS = "import numpy as np, pandas as pd\nfrom decimal import Decimal\nfrom fractions import Fraction\n"

TWINS = [  # text with @ for the binding, a value that it is right for, and one that it is wrong for
    # Whole numbers are exact.
    ("9,007,199,254,740,993@", "2**53 + 1", "2**53"),
    ("9007199254740993@", "np.int64(2**53 + 1)", "np.uint64(2**53)"),
    ("−9007199254740993@", "Decimal(-2**53 - 1)", "Fraction(-2**53)"),
    ("9007199254740993 and 0.5@", "pd.DataFrame({'a': [2**53 + 1], 'b': [0.5]})", "2**53, 0.5"),
    ("1" + "0" * 5000 + "@", "10**5000", "10**5000 + 1"),
    ("1.27×10³⁰@", "2**100", "2**101"),
    ("1e400@", "10**400", "10**401"),
    ("1/3@", "Fraction(1, 3)", "Fraction(10**20 + 1, 3 * 10**20)"),
    ("0@", "1e-17", "1e-9"),
    ("1@", "sum([0.1] * 9, 0.1) - 1e-16", "0.9999"),
    ("1@", "np.float32(0.99999994)", "0.99999994"),
    ("$-3$@", "-3.0", "-2.6"),
    ("0%@", "0", "0.004"),
    ("5%@", "0.054", "0.056"),
    ("12@", "12.4", "12.6"),
    ("zero@", "-1e-17", "0.1"),
    ("between minus one@ and one", "-1", "1"),
    ("between $0$@ and one half", "0", "1"),
    # About.
    ("about 3@", "2.6", "2.4"),
    ("roughly **7,000**@ g", "7400", "7600"),
    ("around\n$-250$@", "-254", "-256"),
    ("~90%@", "0.93", "0.96"),
    ("about 0.50@", "0.504", "0.53"),
    ("about 0@", "0.001", "0.3"),
    ("nearly 90%@", "0.87", "0.93"),
    ("about half@", "0.52", "0.6"),
    ("at most about 0.3@", "0.32", "0.36"),
    ("about the same, 7,000@", "7000", "7400"),
    # Bounds.
    ("less than 0.6@", "0.54", "0.61"),
    ("less than 0.6@", "0.6", "0.6001"),
    # A bound may be loose.
    ("below 0.9@", "0.3", "0.91"),
    ("fewer than 5,000@", "4218", "5001"),
    ("Accuracy is over 80%@", "0.97", "0.79"),
    ("it tops 80%@", "0.97", "0.799"),
    ("short of 70%@", "0.41", "0.702"),
    ("20@ or more", "75", "19"),
    ("more than 80%@", "0.97", "50"),
    ("less than 2 million@", "40_000", "3"),
    # A strict one rules out a whole or exact value.
    ("more than 731@", "732", "731"),
    ("fewer than 731@", "730", "np.float64(731)"),
    ("There are over 731@", "732", "731"),
    ("below 100%@", "0.99", "1.0"),
    ("above 0@", "1e-17", "-1e-17"),
    ("< 1/3@", "Fraction(1, 4)", "Fraction(1, 3)"),
    ("it is not at least 7@", "6", "7"),
    ("no more than 731@", "731", "732"),
    ("less than or equal to 731@", "731", "732"),
    ("Accuracy is over 89.6%@", "0.896", "0.8959"),
    # Words that may also state the value must be right both ways.
    ("the mean over 20@ runs", "20", "50"),
    ("it is within 0.01@", "0.004", "-5"),
    ("a maximum of 0.9@", "0.9", "0.3"),
    ("12@ fail at least once", "12", "50"),
    ("below the baseline of 71%@", "0.708", "0.712"),
    ("below the baseline of 71%@", "0.71", "0.3"),
    ("above the 0.35@ mark", "0.352", "0.348"),
    ("below the 0.69@ of a coin toss", "0.693", "0.6"),
    ("it beats 71%@", "0.71", "0.708"),
    ("it does not hit 71%@", "0.71", "0.712"),
    ("it is low, not 71%@", "0.712", "0.72"),
    # A formula that is a sign and a number.
    ("it is $< 0.55$@", "0.3", "0.553"),
    ("it is $\\geq -2$@", "-2", "-2.1"),
    ("it is ${}>2$@", "3", "2"),
    ("it is never $\\le\\, 10^{-3}$@", "0.1", "1e-4"),
    ("it is $\\approx 700$@", "731", "760"),
    ("under 1@", "0.3", "1.2"),
    ("at least 0.3@", "0.7 - 0.4", "0.299"),
    ("Above *−0.5*@", "-0.46", "-0.54"),
    ("below minus 3@", "-3.2", "-2.9"),
    ("more than\n2 million@", "2_300_000", "1_900_000"),
    ("> no more\n> than 0.5@", "0.46", "0.54"),
    ("it never falls below 0.5@", "0.54", "0.46"),
    ("it doesn't exceed $0.5$@", "0.46", "0.54"),
    ("no run is over 0.5@", "0.46", "0.54"),
    ("Yes, and none of the runs ends below 0.5@", "0.54", "0.46"),
    ("a net that has no bias ends up below 0.5@", "0.5", "0.46"),
    ("a net that has no bias ends up below 0.5@", "0.5", "0.54"),
    ("$\\text{over } 0.5$@", "0.54", "0.46"),
    ("it is not large, and stays below 0.5@", "0.46", "0.54"),
    ("the loss is &lt; 0.5@", "0.46", "0.54"),
    ("the loss is ≥0.5@", "0.54", "0.46"),
    ("90%@ or more", "0.904", "0.896"),
    ("30@ steps or fewer", "29.6", "30.4"),
    ("within $10^{-3}$@", "4e-4", "1.2e-3"),
    ("over <b>[90%@](a.md)</b>", "0.904", "0.896"),
    ("> 0.5@", "0.46", "0.44"),
    ("it goes -> 0.5@", "0.46", "0.44"),
    ("they add up to 0.5@", "0.54", "0.56"),
    # Scales, and ranges that share one.
    ("3 hundred thousand@", "300_000", "300"),
    ("2 Trillion@", "2 * 10**12", "2"),
    ("$2$ dozen@", "24", "2"),
    ("$2\\text{ million}$@", "2e6", "2"),
    ("40 per cent@", "0.4", "40"),
    ("70–80%@", "0.7, 0.8", "70, 0.8"),
    ("between 7 and 8 percent@", "0.072, 0.08", "7, 0.08"),
    ("2–3 million@", "2e6, 3e6", "2, 3e6"),
    ("12 and 80%@", "12, 0.8", "0.12, 0.8"),
    # Words.
    ("half@", "0.5", "0.51"),
    ("twice@ as many", "2", "2.2"),
    ("a quarter@", "0.25", "4"),
    ("Two\nthirds@", "2 / 3", "2"),
    ("three-quarters@", "0.75", "3"),
    ("a dozen@", "12", "13"),
    ("half a million@", "500_000", "1e6"),
    ("two hundred@", "200", "100"),
    ("twenty one@", "21", "1"),
    ("tenfold@", "10", "9"),
    # Units and markup that change nothing.
    ("40mm@", "40", "41"),
    ("3×@ as fast", "3", "4"),
    ("0.5 m$^2$@", "0.5", "2"),
    ("<table><tr><td>10@</td><td>x</td></tr></table>", "10.2", "11"),
    ("x<br>0.5@<br>nats", "0.46", "0.6"),
    ("It is 5@! So there.", "5", "120"),
    # The text alone decides the pairing.
    ("$0.3 x^2$@", "0.3", "2"),
    ("$0.3 x^2$@", "0.3, 2", "2, 0.3"),
    ("two rows and 3 columns@", "2, 3", "3, 2"),
    ("$[0, 1]$@", "0, 1", "0, 2"),
    ("$2^{5@}$<!--given-->", "5", "32"),
    ("Layer 2@", "2", "3"),
    ("the 3rd@", "3", "4"),
    ("| a | b |\n|-|-|\n| 7<!--given--> | 0.5 |\n| 8<!--given--> | 0.6 |\n@", "0.5, 0.6", "8, 0.6"),
]


def page(text, value):
    return f"```python\n{IMPORTS}v = {value}\n```\n\n" + text.replace("@", "<!--= v -->")


@pytest.mark.parametrize(("text", "right", "wrong"), TWINS, ids=lambda part: part[:40])
def test_the_right_value_passes_and_its_twin_fails(faults, text, right, wrong):
    assert faults(page(text, right), alter=True) == []
    assert any("written" in fault for fault in faults(page(text, wrong)))


@pytest.mark.parametrize(
    "text",
    [
        *("√3@", "∛ 3@", "√(3)@", "√$3$@", "3B@", "3K@", "3 bn@", "3@M", "3π@", "3$\\pi$@", "3‰@", "3i@"),
        *("3!@", "3@! orders", "3 squared@", "3@<sup>3<!--given--></sup>", "x^{3@}", "3@½<!--given-->"),
        *("a hundred and three@", "three@ and a half", "3@ fifths"),
    ],
)
def test_a_sign_that_is_not_read_is_a_fault(faults, text):
    (fault,) = faults(page(f"It is {text}", 3))
    assert "does not read" in fault


@pytest.mark.parametrize(
    "tex", [r"\sqrt3", "3^{3}", r"3\pi", "1 + 3", r"\log 3", "e^3", "3!", r"\frac{\pi}{3}"]
)
def test_a_binding_does_not_pass_for_an_operand(faults, tex):
    (fault,) = faults(page(f"It is ${tex}$@.", 3))
    assert "<!--is expression -->" in fault


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("It is $< 0.55$.", "0.55 is not checked"),
        ("So 0.9<!--given--> $< 0.55$@.", "a relation between numbers in prose"),
        ("It is $< 0.55 < 0.2$@.", ""),
        ("$$\n< 0.55\n$$\n@", ""),
    ],
)
def test_a_sign_before_a_number_excuses_nothing(faults, text, fault):
    assert any(fault in found for found in faults(page(text, 0.3)))


def test_agreement_does_not_choose_the_pairing(faults):
    assert faults(page("It has 3 rows, 4 columns and five@ layers.", "3, 4"))


@pytest.mark.parametrize(
    ("text", "value", "advice"),
    [
        ("0@", 0.49, "write 0.49"),
        ("3@", 3.004, "write 3.004, or about 3"),
        ("3@", 3.00000001, "is 3.00000001;"),
        ("0.25@", 0.0003, "write 0.0003"),
        ("below 0.5@", 0.54, "write 0.6"),
        ("over 90%@", 0.896, "write 89%"),
        ("about 4,000@", 5203, "write 5,000"),
        ("7<!--quoted: x -->, 8 and 9@", (7, 9), "3 numbers stand before 2 values"),
        ("half@", 0.3, "write 0.3"),
        ("negative 0.25@", 0.25, "mend the sign"),
        ("7 315@<!--given-->", 7315, "`7 315` reads as two numbers"),
        ("some 7,300@", 7315, "write 7,315, or about 7,300"),
        ("more than 731@", 731, "write at least"),
        ("it never reaches 71%@", 0.712, "leave open which side"),
        ("it never reaches 71%@", 0.708, "leave open which side"),
        ("it never reaches 71@", 71, "leave open which side"),
        ("it climbs over 0.2@", 0.9, "write more than"),
        ("96.1@", 0.961, "add its % sign"),
    ],
)
def test_the_advice(faults, text, value, advice):
    (fault,) = faults(page(text, value))
    assert advice in fault


def test_whole_numbers_of_any_size_match_only_themselves():
    rng = random.Random(0)
    for _ in range(200):
        number = rng.choice((-1, 1)) * rng.randrange(10, 10 ** rng.randrange(2, 400))
        (numeral,) = in_prose(f"{number:,}")
        assert numeral.matches(number)
        assert numeral.matches(number + Fraction(1, 3))
        assert not numeral.matches(number + rng.choice((-1, 1)))
        assert numeral.respelled(number + 1, "-").replace(",", "") == str(Decimal(number + 1))


def test_a_bound_passes_only_on_its_side(check):
    rng = random.Random(1)
    values = [rng.choice((-1, 1)) * (rng.randrange(100, 999) + rng.uniform(0.1, 0.9)) for _ in range(40)]
    rows, wrong = [], []
    for index, value in enumerate(values):
        words, is_upper = rng.choice([("under", True), ("not under", False), ("at least", False)])
        written, power = round(value), rng.randrange(-8, 9)
        rows.append(f"It is {words} {written}e{power}<!--= v[{index}] * 1e{power} -->.")
        wrong += [index] * ((value < written) != is_upper)
    report = check(f"```python\nv = {values}\n```\n" + "\n".join(rows))
    assert [fault.place.line - 4 for fault in report.faults] == wrong != []
