"""An edit is proposed only where it is sure to be right. Elsewhere the fault stands alone."""

import pytest

CODE = "```python\nx, y, share = 0.42, 0.57, 0.873\n```\n\n"
STALE = "It is 0.41<!--= x -->.\n\n```pycon\n>>> x\n0.41\n```\n\n"
TABLE = "| a | b |\n|---|---|\n"

MENDED = {
    "It is **0.41**<!--= x -->.": ["0.42"],
    "After 9<!--given--> steps it is $0.41$<!--= x -->.": ["0.42"],
    "They are 0.42 and 0.55<!--= x, y -->.": ["0.57"],
    "It is 85%<!--= share -->.": ["87%"],
    "It is about 500<!--= 1000 * share -->.": ["900"],
    TABLE + "| 0.41 | 0.58 |\n<!--= x, y -->": ["0.42", "0.57"],
    STALE: ["0.42", "0.42"],
    "It has a loss of 0.41<!--= x -->, and the other is 0.58<!--= y -->.": ["0.42", "0.57"],
    "It is $\\approx 0.41$<!--= x -->.": ["0.42"],
    "```pycon\n>>> x < 1, x\n(True, 0.4)\n```": ["(True, 0.42)"],
    "```pycon\n>>> x\n```": ["\n0.42"],
}
LEFT = [
    # Words that may make it a bound, and round figures.
    *(
        f"It {words} 93%<!--= share -->."
        for words in (
            "never reaches",
            "is shy of",
            "trails",
            "is up to",
            "never is",
            "trails 91%<!--given--> and",
        )
    ),
    "It is better than the rate of 81%<!--= share -->.",
    "It is 93%<!--= share --> at best.",
    "It is 85%<!--= share --> or so.",
    "There are some 871<!--= 1000 * share -->.",
    "There are 900<!--= 1000 * share -->.",
    "It is $< 0.41$<!--= x -->.",
    # Numbers that have changed places.
    "One is 0.57<!--= x --> and one is 0.42<!--= y -->.",
    "One is 0.56<!--= x --> and one is 0.57<!--= y -->.",
    "- One is 0.57<!--= x -->.\n- One is 0.42<!--= y -->.",
    TABLE + "| y | 0.56 |\n| x | 0.41 |\n<!--= x, y -->",
    TABLE + "| y | 0.56<!--= x --> |\n| x | 0.41<!--= y --> |",
    # Output that differs by more than its digits.
    "```pycon\n>>> x > y\nTrue\n```",
    "```pycon\n>>> x * float('nan')\n0.5\n```",
    "```pycon\n>>> x - y\n0.15\n```",
    "```pycon\n>>> x\n0.41\nA sentence.\n```",
    "It is 0.42 at rate 0.30<!--= x -->.",
    "With 0.30 it is lower<!--= x -->.",
    "They are 0.41 and 0.55, which is far from what we hoped<!--= x, y -->.",
    "They are 0.57 and 0.42<!--= x, y -->.",
    "It is 0.42<!--= x --><!--= y -->.",
    "It is 0.42<!--= y --><!--= x -->.",
    "It falls by 0.42<!--= -x -->.",
    "It is 4.2<!--= 100 * x --> cm.",
    "It is 0.42<!--= x / 1000 -->.",
    "It is 0.4<!--= x / 9 -->.",
    "It is 0<!--= x -->.",
    "It is 12<!--= 10 * x -->.",
    "It is less than 0.40<!--= x -->.",
    "It is $0.3 z$<!--= x -->.",
    "From 40–57%<!--= x, y -->.",
    "They are 42, 57 and 87%<!--= x, y, share -->.",
    "| Error, % |\n|---|\n| 3.1<!--= share --> |",
    TABLE + "| 0.42 | 0.57 |\n| 0.61 | 0.73 |\n<!--= x, y -->",
    TABLE + "| one | 0.57 |\n<!--= x, y -->",
    TABLE + "| 0.41 | 0.57 |\n<!--= x, y, share -->",
    "```python\nraise OSError\nx = 0.41\n```\n\n" + STALE,
    STALE + "```python\nraise OSError\n```",
    "```python editable\n1 / 0\n```\n\n" + STALE,
    "```python norun\nx = 0.41\n```\n\n" + STALE,
    "```pyton\nx = 0.41\n```\n\n" + STALE,
    "```pycon\n>>> x = nothing\n>>> x\n0.41\n```",
    "```pycon\n>>>x = 0.41\n```\n\n" + STALE,
    "```pycon\nx = 0.41\n>>> x\n0.41\n```",
    "```pycon\n>>> y = 1\nx = 0.41\n>>> x\n0.41\n```",
    "```pycon\n>>> [x, y]  # doctest: +ELLIPSIS\n[0.41, ...]\n```",
]


@pytest.mark.parametrize(("text", "new"), MENDED.items())
def test_a_stale_number_is_mended(check, text, new):
    assert [edit.new for edit in check(CODE + text).edits] == new


@pytest.mark.parametrize("text", LEFT)
def test_anything_doubtful_is_only_reported(check, text):
    report = check(CODE + text)
    assert report.faults
    assert report.edits == []
