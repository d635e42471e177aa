"""Whether a number, with the words around it, stands for a value, and what to write if it does not."""

import math
from dataclasses import replace
from fractions import Fraction

from mathlib.authoring.numerals import Numeral, exactly, is_finite, read, to_figures
from mathlib.authoring.run.values import Value
from mathlib.authoring.source.wording import Wording


def stands_for(numeral: Numeral, wording: Wording, value: Value) -> bool:
    if not is_finite(value.number) or (numeral.negative and not numeral.value):
        return False
    number, step = exactly(value.number) / wording.factor, _step(numeral)
    gap = number - numeral.value
    noise = min(Fraction(value.noise) * (abs(numeral.value) or 1), step / 4)
    # A float such as 0.896 only comes near its decimal, so it may lie on either side. A count does not.
    if wording.is_strict and (not value.noise or (numeral.value * wording.factor).denominator == 1):
        noise = Fraction(0)
        if not gap:
            return False
    if abs(gap) <= noise:
        return True
    if wording.side:
        if wording.side == "unclear" or gap * _direction(wording) < 0:
            return False
        if wording.rounding == "nearest":
            return stands_for(numeral, Wording(wording.factor), value)
        return abs(gap) < step - noise or not (wording.rounding or _may_lack_scale(numeral, wording, value))
    if wording.about and numeral.style != "scientific":
        is_past = wording.about == "nearly" and abs(number) > abs(numeral.value) > 0
        return abs(gap) <= (step if is_past else _rough_step(numeral)) / 2 + noise
    if _is_exact(numeral, wording):
        return False
    return numeral.matches(value.number if wording.factor == 1 else number)


def _may_lack_scale(numeral: Numeral, wording: Wording, value: Value) -> bool:
    """Whether the value may be in percent or millions already, so that 50 would pass for "above 90%"."""
    size, factor = abs(exactly(value.number)), abs(wording.factor)
    if numeral.percent or factor < 1:
        return size > 1
    return factor > 1 and size < min(factor, Fraction(1000))


def _is_exact(numeral: Numeral, wording: Wording) -> bool:
    """A word, a fraction or a one-digit whole number is no rounding, though 5% and 2 million are."""
    if numeral.style != "decimal" or numeral.places:
        return numeral.style in ("word", "fraction")
    return not numeral.value or (numeral.whole and abs(numeral.value) < 10 and abs(wording.factor) == 1)


def _is_ratio(numeral: Numeral) -> bool:
    return numeral.style == "fraction" or (numeral.style == "word" and numeral.value.denominator > 1)


def _step(numeral: Numeral) -> Fraction:
    """A fraction has no last digit, and takes a tenth of itself for one."""
    return abs(numeral.value) / 10 if _is_ratio(numeral) else numeral.step


def _rough_step(numeral: Numeral) -> Fraction:
    """What the last nonzero digit is worth. Zeros after the point are there to show precision."""
    step = _step(numeral)
    if _is_ratio(numeral):
        return 2 * step
    if numeral.places or numeral.style == "scientific":
        return step
    if not numeral.value:
        return step / 10  # 0.49 is not even about 0
    while numeral.value % (10 * step) == 0:
        step *= 10
    return step


def _direction(wording: Wording) -> int:
    """The sign of the value minus the bare number, where the words are true."""
    return 1 if (wording.side == "above") == (wording.factor > 0) else -1


def mended(numeral: Numeral, wording: Wording, value: Value, minus: str) -> str | None:
    """The text, in the same style and to the same digits, that would pass and still say something."""
    if not is_finite(value.number):
        return None
    number = exactly(value.number) / wording.factor
    targets, may_be_zero = [number], not numeral.value or abs(number) <= value.noise
    if wording.side and (near := read(numeral.respelled(number) or "")):
        targets.append(near.value - _direction(wording) * near.step)
    elif wording.about and (step := _rough_step(numeral)) and abs(number) >= step:
        targets.insert(0, round(number / step) * step)
    for target in targets:
        text = numeral.respelled(target, minus)
        new = read(text or "")
        if new and stands_for(new, wording, value) and (new.value or may_be_zero):
            return text
    return None


def telling_apart(numeral: Numeral, value: Value) -> str:
    """The value, in enough digits to show how it differs from the number."""
    short = value.to(max(6, numeral.figures + 2))
    return value.in_full() if (seen := read(short)) and seen.value == numeral.value else short


def advice(numeral: Numeral, wording: Wording, value: Value, right: str | None) -> str:
    if not is_finite(value.number):
        return "mend the code"
    number = exactly(value.number)
    if wording.factor < 0 < number and not wording.side:
        return "the word or sign before it makes it negative, and the value is positive; mend the sign"
    if (wording.factor != 1 and numeral.matches(number)) or (
        numeral.percent and numeral.matches(number / 100)
    ):
        return "the binding must give the whole number that a reader sees, as 0.5 for 50%"
    if not numeral.percent and numeral.figures > 1 and wording.factor == 1 and numeral.matches(100 * number):
        return "if it is a percentage, add its % sign or multiply the binding by 100"
    if wording.side:
        return _advice_on_bound(numeral, wording, value, right)
    if right:
        is_rough = not wording.about and stands_for(numeral, replace(wording, about="about"), value)
        return f"write {right}" + f", or about {numeral.text}" * is_rough
    number /= wording.factor
    digits = _in_digits(number * 100 if numeral.percent else number) + "%" * numeral.percent
    if _is_exact(numeral, wording) and stands_for(numeral, replace(wording, about="about"), value):
        return f"{numeral.text} means exactly that, so write {digits}, or about {numeral.text}"
    return f"write {digits}, or mend the code"


def _advice_on_bound(numeral: Numeral, wording: Wording, value: Value, right: str | None) -> str:
    if wording.rounding == "nearest":
        return (
            "the number may be a bound or the value itself; for a bound, put it right after "
            "below or above, and for the value, set it off with a comma or brackets"
        )
    if wording.side == "unclear":
        return "these words leave open which side the value lies on; write less than, more than or about"
    plain, inclusive = ("more than", "at least") if wording.side == "above" else ("less than", "at most")
    gap = exactly(value.number) / wording.factor - numeral.value
    if not gap:
        return (
            f"these words rule out the number itself, so write {inclusive}; "
            'if the binding gives the limit, name that, as in "above a rate of 2"'
        )
    if gap * _direction(wording) < 0:
        return (
            f"that is on the wrong side, so write {right or 'it in figures'}, or put about before the number"
        )
    if _may_lack_scale(numeral, wording, value):
        return "the binding must give the whole number that a reader sees, as 0.5 for 50%"
    return f"these words do not always set a bound; write {plain} if they do, or else give the value"


def _in_digits(number: Fraction) -> str:
    """Enough digits to show that a number is not whole."""
    if number.denominator == 1:
        return f"{to_figures(number, number.numerator.bit_length() + 1):,f}"
    figures = max(2, math.ceil(math.log10(abs(round(number)) + 1)) + 1)
    while figures < 17 and Fraction(to_figures(number, figures)).denominator == 1:
        figures += 1
    return f"{to_figures(number, figures):g}"
