"""Each place where a formula writes a symbol, with what stands around it."""

from collections.abc import Iterator
from dataclasses import dataclass

from mathlib.authoring.equations.read.atoms import Scripts, read_base, read_scripts
from mathlib.authoring.equations.read.tokens import Token, closing

STARTS_A_STATEMENT = ("", "\\\\", r"\quad", ",", ";")


@dataclass(frozen=True)
class Mention:
    tokens: list[Token]
    tex: str
    index: int
    after_base: int
    end: int  # after its scripts
    base: str
    scripts: Scripts

    @property
    def start(self) -> int:
        return self.tokens[self.index].start

    def text(self, tokens: list[Token]) -> str:
        return " ".join(self.tex[tokens[0].start : tokens[-1].end].split()) if tokens else ""

    @property
    def written(self) -> str:
        return self.text(self.tokens[self.index : self.after_base])

    def near(self, index: int) -> str:
        return self.tokens[index].text if 0 <= index < len(self.tokens) else ""

    @property
    def arguments(self) -> list[Token]:
        """What the parentheses right after it hold."""
        is_open = self.near(self.end) == "("
        return self.tokens[self.end + 1 : closing(self.tokens, self.end)] if is_open else []

    @property
    def is_defined_here(self) -> bool:
        """Whether it stands alone on the left of an equation whose right side does without it."""
        after = self.end + (len(self.arguments) + 2) * bool(self.arguments)
        after += self.near(after) == "&"
        if self.near(self.index - 1) not in STARTS_A_STATEMENT or self.near(after) != "=":
            return False
        rest = self.tokens[after:]
        stop = next(
            (i for i, token in enumerate(rest) if i and token.text in ("\\\\", r"\quad", "=")), len(rest)
        )
        return all(other.base != self.base for other in mentions(rest[:stop], self.tex))

    def is_inside(self, *openers: str) -> bool:
        """Whether it stands in the argument of one of these commands."""
        depth = 0
        for index in reversed(range(self.index)):
            depth = (
                min(depth - self.tokens[index].step, depth) if depth < 0 else depth - self.tokens[index].step
            )
            if depth < 0 or index == self.index - 1:
                before = "".join(token.text for token in self.tokens[max(0, index - 4) : index + 1])
                if before.rstrip("([{}").removesuffix(r"\{").replace("{", "").endswith(openers):
                    return True
                depth = max(depth, 0)
        return False


def mention_at(tokens: list[Token], index: int, tex: str) -> Mention | None:
    if not (found := read_base(tokens, index)):
        return None
    base, after = found
    # Letters that touch, and are then applied to something, are one name, as KL is.
    last = after
    while last < len(tokens) and tokens[last].text.isalpha() and tokens[last].start == tokens[last - 1].end:
        last += 1
    word = "".join(token.text for token in tokens[index:last])
    is_applied = last < len(tokens) and tokens[last].text == "("
    if word.isalpha() and (len(word) > 3 or (is_applied and (len(word) > 2 or word.isupper()))):
        base, after = word, last
    scripts, end = read_scripts(tokens, after)
    return Mention(tokens, tex, index, after, end, base, scripts)


def mentions(tokens: list[Token], tex: str) -> Iterator[Mention]:
    index = 0
    while index < len(tokens):
        found = mention_at(tokens, index, tex) if tokens[index].text != "{" else None
        index = found.after_base if found else index + 1
        yield from filter(None, [found])
