"""A typeset formula as one line of text, for the table of contents and other places that hold no HTML."""

import re
import unicodedata
from contextlib import suppress
from xml.etree.ElementTree import Element, ParseError, fromstring

RAISED = dict(zip("0123456789+−=()in′∘⊤T∗", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁱⁿ′°ᵀᵀ*", strict=True))
LOWERED = dict(zip("0123456789+−=()aeijkmnt", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑᵢⱼₖₘₙₜ", strict=True))
SCRIPTS = "".join([*RAISED.values(), *LOWERED.values()])
ACCENTS = {"^": "\u0302", "~": "\u0303", "ˉ": "\u0304", "‾": "\u0304", "˙": "\u0307", "¨": "\u0308"}
ACCENTS |= {"\u20d7": "\u20d7"}
SPACED = frozenset("=≠≈≡<>≤≥∈∉⊂⊆→←↦⇒⟹⇔⟺∼∝×⋅±∣")
APPLIED = "\u2061"  # MathML puts this between a function's name and its argument


def readable(typeset: str) -> str:
    """From KaTeX's MathML, in which every command has become its symbol. Empty if there is none."""
    if mathml := re.search(r"<semantics>(.*?)<annotation\b", typeset, re.DOTALL):
        with suppress(ParseError):
            text = _text(fromstring(f"<mrow>{mathml[1]}</mrow>"))
            return " ".join(
                re.sub(rf"{APPLIED}+(?=[_^(\[{SCRIPTS}])", "", text).replace(APPLIED, " ").split()
            )
    return ""


def _text(element: Element) -> str:
    parts = [_text(child) for child in element]
    is_scripted = element.tag in ("msup", "msub", "msubsup")
    if is_scripted and (element[0].tag == "mfrac" or re.fullmatch(r"[^([].*[-−+/ ].*", parts[0])):
        parts[0] = f"({parts[0]})"
    match element.tag, parts:
        case "mfrac", [above, below] if element.get("linethickness") == "0px":
            return f"{above} choose {below}"
        case "mfrac", [above, below]:
            return f"{_grouped(above)}/{_grouped(below)}"
        case "msqrt", _:
            return "√" + _grouped("".join(parts))
        case "mroot", [base, degree]:
            return f"{_grouped(base)}^(1/{_grouped(degree)})"
        case "mover", [base, accent] if accent in ACCENTS:
            return _grouped(base) + ACCENTS[accent]
        case "msup" | "mover", [base, above]:
            return base + _script(above, RAISED, "^")
        case "msub" | "munder", [base, below]:
            return base + _script(below, LOWERED, "_")
        case "msubsup" | "munderover", [base, below, above]:
            return base + _script(below, LOWERED, "_") + _script(above, RAISED, "^")
        case "mtable" | "mtr", _:
            return ("; " if element.tag == "mtable" else " ").join(parts)
        case "mphantom" | "mspace", _:
            return " "
        case _, []:
            return _symbol(element)
    # Side by side with anything but a sign, 1/2 x could be read as 1/(2x).
    neighbors = [
        {other.tag for other in element[max(at - 1, 0) : at + 2] if other is not child}
        for at, child in enumerate(element)
    ]
    return "".join(
        f"({part})" if child.tag == "mfrac" and "/" in part and beside - {"mo"} else part
        for child, part, beside in zip(element, parts, neighbors, strict=True)
    )


def _symbol(element: Element) -> str:
    text = element.text or ""
    if element.get("mathvariant") == "double-struck":
        for family in ("", "MATHEMATICAL "):
            with suppress(KeyError):
                return unicodedata.lookup(f"{family}DOUBLE-STRUCK CAPITAL {text}")
    return f" {text} " if text in SPACED else ", " if text == "," else text


def _grouped(text: str) -> str:
    is_one = re.fullmatch(rf"[\d.]+|[∂d√]?.[\u0300-\u036f{SCRIPTS}]*|\([^()]*\)|\[[^][]*\]", text)
    return text if is_one else f"({text})"


def _script(text: str, small: dict[str, str], sign: str) -> str:
    tight = text.replace(" ", "")
    if set(tight) <= small.keys():
        return "".join(small[character] for character in tight)
    return f"{sign}{_grouped(text)}"
