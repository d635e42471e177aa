"""What a symbol is likely to be, by its letter and by how the page uses it."""

import keyword
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mathlib.authoring.equations.read.atoms import index_parts, is_bracketed, spelling
from mathlib.authoring.equations.read.tokens import DOTS, Token, commas, outermost, split
from mathlib.authoring.equations.suggest.mentions import Mention

INDICES = set("i j k l t".split()) | {r"\ell"}
SIZES = set("n m d N K T".split())
FUNCTIONS = set(r"f g h p q u l F G H J L P Q R S U V \phi \varphi \psi \ell \pi \sigma \Phi \Gamma".split())
SMALL = set(r"\eta \alpha \beta \gamma \delta \epsilon \lambda \rho \sigma \tau p r".split())
SEPARATORS = {",", ";", r"\mid", "|", r"\|", r"\parallel"}


@dataclass(frozen=True)
class Guess:
    tex: str
    meaning: str
    name: str
    code: str  # what follows the name, or nothing for a symbol that its formula defines
    needs: tuple["Guess", ...] = ()

    def line(self, name: str) -> str:
        if not self.tex:
            return name + self.code
        return f"{self.tex} | {self.meaning} | {name + self.code if self.code else ''}".rstrip()


SIZE = Guess("n", "a size", "n", " in integers(2, 5)")


def guesses(mention: Mention, seen: Sequence[Mention]) -> Iterator[Guess]:
    """The likeliest first."""
    kin = [other for other in seen if other.base == mention.base]
    if mention.near(mention.index - 1) == r"\sim" and not mention.arguments:
        whole = mention.text(mention.tokens[mention.index : mention.end])
        yield Guess(whole, "a distribution", _identifier(whole), " in probabilities(n)", (SIZE,))
    if _is_function(mention, kin):
        yield _function(mention, kin)
    yield _value(mention, kin, whole=False)
    yield _value(mention, kin, whole=True)
    if mention.arguments:
        yield _function(mention, kin)
    if not (mention.scripts.sub or mention.arguments):
        tex = mention.written + "'" * mention.scripts.primes
        yield Guess(tex, "an index", _identifier(tex.replace("'", " prime")), " in indices(n)", (SIZE,))
    if mention.scripts.sub or mention.scripts.sup:
        whole = mention.text(mention.tokens[mention.index : mention.end])
        yield Guess(whole, "a number", _identifier(whole), " in reals()")


def _is_function(mention: Mention, kin: list[Mention]) -> bool:
    arguments = mention.arguments
    if not arguments:
        return False
    if len(mention.base) > 1 and (mention.base.isalpha() or mention.base.startswith(r"\text")):
        return True
    is_plain = not outermost(arguments, {"+", "-"})
    has_several = (
        bool(outermost(arguments, SEPARATORS - {"|", r"\|"})) or len(outermost(arguments, {"|"})) == 1
    )
    is_always_applied = all(other.arguments for other in kin)
    return (
        has_several
        or (mention.base in FUNCTIONS and (is_plain or is_always_applied))
        or (is_plain and is_always_applied)
    )


def _is_index(script: list[Token], *, raised: bool = False) -> bool:
    """Whether a script counts something, and is no part of a name."""
    script = script[1:-1] if is_bracketed(script) else script
    texts = [token.text for token in script]
    if not texts or any(text in (r"\text", "*", r"\max", r"\min", "<", ":") for text in texts):
        return False
    return any(text in INDICES | SIZES | ({"s"} if not raised else set()) for text in texts) and not (
        len(texts) > 2 and all(text.isalpha() and text not in INDICES for text in texts[:2])
    )


def _identifier(text: str) -> str:
    text = re.sub(
        r"\\(?:math\w+|text\w*|boldsymbol|bm|operatorname|rm|bf|var)|\\wide", "", text.replace("*", " star")
    )
    name = "_".join(re.findall(r"[^\W_]+", text)) or "value"
    return name + "_" * keyword.iskeyword(name) if name.isidentifier() else f"x_{name}"


def _head(mention: Mention, *, keep_sub: bool, keep_sup: bool) -> tuple[str, str, list[str]]:
    """Its LaTeX with the scripts that belong to it, a name for it, and the parameters that those hold."""
    sub, sup = mention.scripts.sub, mention.scripts.sup
    sup = sup[:-1] if sup and sup[-1].text == r"\top" else sup
    tex = name = mention.written
    parameters: list[str] = []
    if sub and keep_sub:
        if _is_index(sub) or (
            keep_sub and spelling(sub).isdigit() and any(t.text in DOTS for t in mention.tokens)
        ):
            parameters = (
                ["t"]
                if len(index_parts(sub, 2) or [sub]) == 1
                else list("ijkl"[: len(index_parts(sub) or ())])
            )
        tex += f"_{{{','.join(parameters) or mention.text(sub)}}}"
        name += f" {mention.text(sub)}" * (not parameters)
    if sup and keep_sup:
        if is_bracketed(sup) and _is_index(sup, raised=True) and (parameters or not (sub and keep_sub)):
            parameters, tex = [*parameters, "m"], tex + f"^{{{sup[0].text}m{sup[-1].text}}}"
        else:
            tex, name = tex + f"^{{{mention.text(sup)}}}", f"{name} {mention.text(sup)}"
    return tex, _identifier(name), parameters


def _names_it(sup: list[Token]) -> bool:
    """Whether a superscript is part of a name, and no power."""
    first = sup[0].text if sup else ""
    return first in ("*", r"\text", "[") or (first == "(" and is_bracketed(sup)) or spelling(sup) == "e"


def _function(mention: Mention, kin: list[Mention]) -> Guess:
    sup = mention.scripts.sup
    tex, name, parameters = _head(mention, keep_sub=True, keep_sup=spelling(sup) not in ("2", r"\top"))
    arguments = [piece for part in commas(mention.arguments) for piece in _parted(part)]
    names = [f"x{index}" for index in range(1, len(arguments) + 1)] if arguments[1:] else ["x"]
    if any(len(_parted(other.arguments)) > 1 for other in kin):  # each of p(x | y), p(x) and p(y) is its own
        name += "_" + _identifier(mention.text(mention.arguments).replace(r"\mid", " given "))
    is_defined = not parameters and any(other.is_defined_here and other.arguments for other in kin)
    code = "" if is_defined else f"({', '.join([*parameters, *names])}) = ..."
    meaning = "a function, which its formula defines" if is_defined else "a function"
    return Guess(f"{tex}({mention.text(mention.arguments).replace(' | ', '|')})", meaning, name, code)


def _parted(tokens: list[Token]) -> list[list[Token]]:
    bars = outermost(tokens, {"|", r"\|"})
    return split(tokens, {r"\mid", r"\parallel", *(("|", r"\|") if len(bars) == 1 else ())})


def _value(mention: Mention, kin: list[Mention], *, whole: bool) -> Guess:
    """`whole` takes all of its scripts into its name."""
    sub, base = mention.scripts.sub, mention.base
    subs = [other.scripts.sub for other in kin if other.scripts.sub]
    has_dots = any(token.text in DOTS for token in mention.tokens)
    is_counted = bool(sub) and (
        _is_index(sub)
        or (spelling(sub).replace(" ", "").isdigit() and (has_dots or any(map(_is_index, subs))))
    )
    is_sequence = is_counted and any(outermost(s, {"+", "-"}) or spelling(s) == "0" for s in subs)
    is_entry = is_counted and not whole and not is_sequence and not base.startswith(r"\mathbf")
    keep_sup = whole or _names_it(mention.scripts.sup)
    model = next((other for other in kin if _is_index(other.scripts.sub)), mention) if is_counted else mention
    tex, name, parameters = _head(
        model if model.scripts.sup == mention.scripts.sup else mention,
        keep_sub=not is_entry,
        keep_sup=keep_sup,
    )
    tex += "'" * mention.scripts.primes
    name += "_prime" * mention.scripts.primes
    if parameters:
        return Guess(tex, "one of a family", name, f"({', '.join(parameters)}) = ...")
    same = [o for o in kin if is_entry or spelling(o.scripts.sub) == spelling(sub)]
    if not is_entry and base not in INDICES and any(other.is_defined_here for other in same[:1] + same[1:2]):
        return Guess(tex, "what its formula defines", name, "")
    rank = max((len(index_parts(s) or [s]) for s in subs if _is_index(s)), default=1) if is_entry else 0
    meaning, code, needs = _domain(mention, same, rank)
    return Guess(tex, meaning, name, code, needs)


def _domain(mention: Mention, same: list[Mention], rank: int) -> tuple[str, str, tuple[Guess, ...]]:
    base, letter = mention.base, mention.base.rpartition(" ")[2]
    if base.startswith(r"\mathcal") or any(other.near(other.index - 1) == r"\in" for other in same):
        return "a set", " = [1, 2, 3]", ()
    if base in INDICES and not rank:
        return "an index", " in indices(n)", (SIZE,)
    if base in SIZES and not rank:
        return "a size", SIZE.code, ()
    is_transposed = any(spelling(other.scripts.sup) in (r"\top", "T") for other in same)
    if base == "I" and not rank:
        return "the identity matrix", " = [[i == j for j in range(n)] for i in range(n)]", (SIZE,)
    if (
        not rank
        and letter.isupper()
        and any(o.is_inside(r"\mathbbE", r"\mathbbP", "E", r"\text") for o in same)
    ):
        return "a random variable", " in normal(0, 1)", ()
    if not rank and (base.startswith(r"\mathbf") or is_transposed):
        rank = 2 if letter.lstrip("\\")[0].isupper() else 1
    is_positive = base in SMALL or any(other.is_inside(r"\log", r"\sqrt") for other in same)
    ends = ["0.1", "0.9"] if is_positive else []
    if not rank:
        return "a number", f" in reals({', '.join(ends)})", ()
    shape = "n" if rank == 1 else f"({', '.join('n' * rank)})"
    meaning = ("a vector", "a matrix", "a tensor")[min(rank, 3) - 1]
    return meaning, f" in reals({', '.join([*ends, f'shape={shape}'])})", (SIZE,)
