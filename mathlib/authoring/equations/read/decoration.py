"""Boxes, braces, stacked signs and invisible brackets, as the plain tokens that they stand for."""

import re
from dataclasses import replace
from itertools import accumulate

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.read.signs import CONNECTIVES, RELATIONS
from mathlib.authoring.equations.read.tokens import NOTHING, Token, closing, outermost, split

INFIXES = {r"\over": r"\frac", r"\choose": r"\binom"}


def _argument(tokens: list[Token], index: int) -> tuple[list[Token], int]:
    """What the braces here hold, or the one token, and the index after that."""
    if index >= len(tokens):
        raise FormulaError(f"{tokens[-1].text} lacks its argument", tokens[-1].start)
    after = closing(tokens, index) + 1 if tokens[index].text == "{" else index + 1
    return tokens[index + 1 : after - 1] if after > index + 1 else tokens[index:after], after


def _braced(tokens: list[Token], like: Token) -> list[Token]:
    first, last = (tokens[0].start, tokens[-1].end) if tokens else (like.start, like.start)
    return [Token("{", first, first), *tokens, Token("}", last, last)]


def regrouped(tokens: list[Token]) -> list[Token]:
    """An invisible bracket is paired with a brace, as in cases, or with a bar that gives a point."""
    for index in reversed(range(len(tokens))):
        if index >= len(tokens) or tokens[index].text != NOTHING:
            continue
        token, before = tokens[index], index - 1
        while before >= 0 and tokens[before].text in (",", "."):
            before -= 1
        start = next(
            (i for i in reversed(range(index)) if tokens[i].text == r"\{" and _is_open(tokens[i:index])), None
        )
        if token.name == "r" and start is not None:
            inner = tokens[start + 1 : before + 1]
            is_grid = inner and inner[0].text == r"\begin" and closing(inner, 0) == len(inner) - 1
            edges = (
                replace(tokens[start], text=r"\begin", name="cases"),
                replace(token, text=r"\end", name="cases"),
            )
            tokens[start : index + 1] = [edges[0], *(inner[1:-1] if is_grid else inner), edges[1]]
            continue
        rest = [replace(token, text="("), *tokens[index + 1 :]]
        if token.name == "l" and not _is_open(rest) and rest[closing(rest, 0)].text == r"\rvert":
            tokens[index] = replace(token, text=r"\lvert", name=".")
        else:
            del tokens[index]
    # A grid or a brace around whole equations only lays them out.
    body = tokens[:-1] if tokens and tokens[-1].text in (",", ".") else tokens
    if body and body[0].text in (r"\begin", "{") and closing(body, 0) == len(body) - 1:
        is_layout = body[0].text == "{" or body[0].name in ("array", "cases", "matrix")
        head = [token.text for token in split(body[1:-1], RELATIONS)[0]]
        if is_layout and len(head) < len(body) - 2 and ("&" not in head or head[-1] == "&"):
            return regrouped(body[1:-1])
    return tokens


def _is_open(tokens: list[Token]) -> bool:
    """Whether the first of these is a bracket that none of them closes."""
    return min(accumulate(token.step for token in tokens)) > 0


def undecorated(tokens: list[Token]) -> list[Token]:
    """Boxes, braces and stacked signs as plain tokens. What a brace's label says becomes a row of its own."""
    said: list[Token] = []
    for index in reversed(range(len(tokens) - 1)):
        token = tokens[index]
        if (
            token.text == "^"
            and (script := _argument(tokens, index + 1))[0]
            and all(t.text == "'" for t in script[0])
        ):
            tokens[index : script[1]] = script[0]
        elif token.text == ":" and [t.text for t in tokens[index + 1 : index + 3]] == ["&", "="]:
            del tokens[index]
        elif token.text in (r"\stackrel", r"\overset", r"\underset"):
            label, after = _argument(tokens, index + 1)
            base, after = _argument(tokens, after)
            if len(base) == 1 and (base[0].text in RELATIONS or base[0].text in CONNECTIVES):
                _refuse_number(label)
                tokens[index:after] = base
            elif base and base[0].text == "(" and label and label[0].text in RELATIONS:  # a brace's label
                said += _labelled(base, label, token)
                tokens[index:after] = base
            else:
                sign = replace(token, text="_" if token.text == r"\underset" else "^")
                tokens[index:after] = [*base, sign, *_braced(label, token)]
        elif token.text in (r"\mathop", r"\mathrel", r"\mathbin", r"\smash", r"\mathclap"):
            inner, after = _argument(tokens, index + 1)
            if token.text != r"\mathrel" or outermost(inner, RELATIONS):
                tokens[index:after] = inner
        elif token.text == "{" and (cuts := outermost(_argument(tokens, index)[0], INFIXES)):
            (inner, after), cut = _argument(tokens, index), cuts[0]
            head = replace(inner[cut], text=INFIXES[inner[cut].text], start=token.start)
            tokens[index + 1 : after - 1] = [
                head,
                *_braced(inner[:cut], token),
                *_braced(inner[cut + 1 :], token),
            ]
        elif token.text in (r"\boxed", r"\underbrace", r"\overbrace", r"\cancel", r"\bcancel", r"\xcancel"):
            if tokens[index + 1].text != "{":
                raise FormulaError(f"put what {token.text} covers in braces", token.start)
            inner, after = _argument(tokens, index + 1)
            last = tokens[after - 1]
            if "brace" in token.text and after + 1 < len(tokens) and tokens[after].text in ("_", "^"):
                label, after = _argument(tokens, after + 1)
                said += _labelled(inner, label, token)
            if not outermost(inner, RELATIONS):  # it groups what it holds, as parentheses do
                inner = [replace(token, text="("), *inner, Token(")", last.start, tokens[after - 1].end)]
            tokens[index:after] = inner
    if not said:
        return tokens
    # A display's first relation may continue the one before, and its last side may be continued or marked.
    goes_on = next((token.text for token in tokens if token.text != "&"), "") in RELATIONS
    return [*tokens, said[-1], *said] if goes_on else said + tokens


def _labelled(inner: list[Token], label: list[Token], brace: Token) -> list[Token]:
    """The row that a brace's label claims, unless it is in words."""
    if not label or any(token.text == r"\text" and len(token.name) > 1 for token in label[:1] + label[-1:]):
        _refuse_number(label)
        if outermost(label, RELATIONS):
            raise FormulaError(
                "a relation beside the words of a label goes unchecked; keep one of them", brace.start
            )
        return []
    is_relation = label[0].text in RELATIONS
    row = [*inner, *label] if is_relation else [*label, replace(brace, text="="), *inner]
    return [*row, replace(brace, text="\\\\")]


def _refuse_number(label: list[Token]) -> None:
    digits = "".join(token.text for token in label)
    if re.search(r"\d", re.sub(r"^\(\d+(?:\.\d+)?\)$|(?<![\d.])[012](?![\d.])", "", digits)):
        raise FormulaError("a number in this label goes unchecked; move it into the text", label[0].start)
