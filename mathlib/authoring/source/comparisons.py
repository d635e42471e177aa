"""Relations between numbers in prose, which binding each number does not check."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from mathlib.authoring.numerals import Numeral
from mathlib.authoring.source.bounds import ABOVE, BELOW
from mathlib.authoring.source.prose import NUMBER, PART, Prose

N = f"[{NUMBER}{PART}]"
UNIT = r"[%°!)\]]{0,3}(?: ?(?!(?:and|or|if|so|at|for|with|when)\b)[^\W\d][\w/]{0,11})?"
RELATION = r"[<>!=]=|[=<>≈≠≤≥≡≃≅≪≫≦≧⩽⩾]"
IN_SIGNS = re.compile(rf"{N}{UNIT} ?(?:{RELATION}) ?(?:about |[-−+~√$€£(\[]){{0,3}}(?={N})")
# Only a number that opens its clause is the subject: "the loss at 0.9 is below 0.2" compares nothing.
SUBJECT = r"(?:^|[.,;:?!] |\(|\b(?:so|but|that|because|since|then|thus|hence) )(?:(?:and|the \w+(?: of)?) )?"
IN_WORDS = re.compile(
    rf"(?im){SUBJECT}(?P<left>{N}) (?:(?:is|was) (?:(?P<no>not?) |still |much |far |well )?|(?=exceeds))"
    rf"(?:(?P<below>{BELOW}|at most)|(?P<above>{ABOVE}|at least)) "
    rf"(?={N}(?![%k]| (?:%|of|times|dozen|hundred|thousand|\w+illion)\b))"
)
SUM = re.compile(
    rf"(?im){SUBJECT}(?P<left>{N})"
    rf"(?P<operand>(?: ?[−+×*/÷·] ?| (?:-|plus|minus|times|divided by) ){N}){{0,20}}"
    rf" (?:(?:is|makes)(?(operand)|(?!))|equals|is equal to) (?:about )?(?={NUMBER})"
)
ADVICE = "write it as one formula, as in $2 \\times 3 = 6$"


def comparisons(prose: Prose, numerals: list[Numeral]) -> Iterator[tuple[int, str]]:
    """Each fault, at its offset on the page."""
    offsets = {index: offset for offset, index in prose.index.items()}

    def at(index: int) -> Numeral:
        return numerals[bisect_left(numerals, offsets[index], key=lambda numeral: numeral.start)]

    for match in IN_SIGNS.finditer(prose.text):
        yield offsets[match.start()], f"a relation between numbers in prose goes unchecked; {ADVICE}"
    for match in SUM.finditer(prose.text):
        if at(match.end()).style != "word":
            yield offsets[match.start("left")], f"an equation in words goes unchecked; {ADVICE}"
    for match in IN_WORDS.finditer(prose.text):
        left, right = at(match.start("left")), at(match.end())
        is_below = bool(match["below"]) != bool(match["no"])
        # A word is no subject: "one is below 0.5" counts things.
        if left.style != "word" and left.value != right.value and (left.value < right.value) != is_below:
            yield left.start, f"this sets {left.text} on the wrong side of {right.text}; mend the words"
