"""Numbers in English words: three, twice, a dozen, two thirds."""

import re
from collections.abc import Iterable
from fractions import Fraction

SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
CARDINALS = {word: n for n, word in enumerate(f"{SMALL} sixteen seventeen eighteen nineteen".split())}
CARDINALS |= {word: 10 * n for n, word in enumerate(TENS.split(), 2)}
CARDINALS |= {
    f"{ten}-{one}": CARDINALS[ten] + CARDINALS[one] for ten in TENS.split() for one in SMALL.split()[1:10]
}
SCALES = {
    "dozen": 12,
    "hundred": 100,
    "thousand": 10**3,
    "million": 10**6,
    "billion": 10**9,
    "trillion": 10**12,
}
PARTS = {word: n for n, word in enumerate("third fourth fifth sixth seventh eighth ninth tenth".split(), 3)}
PARTS |= {"half": 2, "quarter": 4, "twelfth": 12, "sixteenth": 16, "twentieth": 20}
PARTS |= {f"{word}th": n for word, n in SCALES.items() if word != "dozen"}
MULTIPLES: dict[str, Fraction | int] = {
    **dict.fromkeys(("half", "halved"), Fraction(1, 2)),
    **dict.fromkeys(("twice", "double", "doubles", "doubled"), 2),
    **dict.fromkeys(("thrice", "triple", "tripled"), 3),
    **dict.fromkeys(("quadruple", "quadrupled"), 4),
}


def any_of(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(sorted(words, key=len, reverse=True))})"


JOIN = r"(?:-|[ ]|[ ]?\n[ \t]*)"
CARDINAL = (
    rf"(?:{any_of(TENS.split())}(?:{JOIN}{any_of(SMALL.split()[1:10])}(?![^\W_]))?"
    rf"|{any_of(word for word, n in CARDINALS.items() if n < 20)})"
)
WORD = (
    rf"(?ai:(?:an?|one){JOIN}{any_of(PARTS)}|two-thirds?|three-quarters?"
    rf"|{CARDINAL}(?:{JOIN}{any_of(PARTS)}s|fold)?"
    rf"|{any_of(MULTIPLES)}|(?:a{JOIN})?{any_of(SCALES)}(?:fold)?)(?![^\W_])"
)


def value_of(text: str) -> Fraction:
    """The value of a match of `WORD`."""
    *head, last = re.findall("[a-z]+", text.casefold().removesuffix("fold"))
    count = sum(CARDINALS.get(word, 1) for word in head)
    if head and (part := PARTS.get(last.removesuffix("s"))):
        return Fraction(count, part)
    return Fraction(count + CARDINALS[last] if last in CARDINALS else SCALES.get(last) or MULTIPLES[last])
