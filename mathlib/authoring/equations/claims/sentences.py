"""Which formulas of a passage are cases, and which claims each of them reaches.

A formula is a claim unless a rule here makes it a case, so words that no rule knows can only cause a fault.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from mathlib.authoring.equations.claims.tending import is_approach
from mathlib.authoring.equations.node import Condition
from mathlib.authoring.equations.notation.logic import AllOf, AnyOf, Not

NOUN = r"(?: (?:the|an?|its|our|every|all|each|any)(?: [\w'’-]+){0,2}?(?: is| are)?)?"
LEADS = {
    "both": r"(?:if|when),? \(?and only (?:if|when)[,)]?|iff|(?:exactly|precisely|just) (?:when|if)",
    "only": "only (?:if|when)",
    "unless": "unless|except (?:when|if|where|for|at)",
    "suppose": "suppos(?:e|ing)|assum(?:e|ing)",
    "if": "if|when|whenever|provided|(?:as|so) long as",
    "for": "where|for|at|with|let|set|setting|take|taking|choose|choosing|given|in the case",
    "as": "as|in the limit(?: as| of)?|letting|sending",
}
LEAD = re.compile(rf"\b(?:{'|'.join(f'(?P<{k}>{v})' for k, v in LEADS.items())})(?: that)?(?P<noun>{NOUN})$")
OPENS_SENTENCE = re.compile(r"(?:^|[;:] )(?:(?:now|but|and|so|then|even|however|likewise),? )?$")
OPENS_CLAUSE = re.compile(r"(?:^|[,;:(—] ?|\b(?:and|but|while|whereas|so|then|now|that|because|since) )$")
TRAILS = re.compile(r"(?:[,(] ?)?(?:which )?(?:holds |is true )?")
JOINS = re.compile(rf"(?P<comma>,)? ?(?P<word>and|or)?(?P<noun>{NOUN})")
BREAKS_CLAUSE = re.compile(r"[,;]|\b(?:and|but|while|so|which)\b")
FOLLOWS = re.compile(r"\b(?:then|so|gives|hence|thus|therefore)\b")
OTHERWISE = "otherwise|else|if not|in the other case"
ENDS_REACH = re.compile(rf"\b(?:(?P<otherwise>{OTHERWISE})|in general)\b")
TURNS = re.compile(r"\b(?:but|whereas|while|however|other)\b")  # after a claim, these may start another case
EQUALITY = re.compile(r"[,(]? ?(?:with|and) equality(?: holds| holding)? ")
DENIES = re.compile(r"\b(?:(?:never|not|cannot) have|(?:false|not true|not the case) that)$")
CONVERSE = re.compile(r",? ?(?:and )?(?:conversely|vice versa|the converse holds)\b")
# "A weight for each unit" counts things, and "For each unit, …" claims something of them all.
FOR_EVERY = re.compile(
    r"(?:^|[,;:] )for each\b|\b(?:for (?:every|all|any|either|both)|always|never|in general)\b"
)


@dataclass(frozen=True)
class Stretch:
    """Prose in lower case, and what parts it from the prose or the display before."""

    text: str
    stop: bool = False  # a sentence has ended
    start: Literal["", "paragraph", "item", "block"] = ""  # a block is a heading, a table's row, or the like
    indent: int = 0


@dataclass(eq=False)
class Clause:
    """A formula that says something, with the prose since the one before."""

    before: list[Stretch]
    display: bool = False
    condition: Condition | None = None  # what it says, if that can be read and could be assumed
    inputs: frozenset[str] = frozenset()
    is_marked: bool = False  # as a case
    is_stated: bool = False
    must_claim: bool = False  # it has a mark that asks for a test, or restates a declaration
    computes: bool = False  # it equates a computed symbol with other symbols
    is_simple: bool = False  # it sets one symbol against numbers
    sets_value: bool = False  # and by an equation

    is_case: bool = False
    is_firm: bool = False  # a case even if it narrows nothing
    cases: list["Group"] = field(default_factory=list)  # those that reach this claim
    rivals: list["Clause"] = field(default_factory=list)  # the claims that "or" joins it to
    general: bool = False
    equalities: list[tuple["Group", str]] = field(default_factory=list)  # "with equality when", and its word
    problem: str = ""  # why its sentence cannot be checked as it stands

    @property
    def words(self) -> str:
        """The words just before it, if nothing parts them from the formula before."""
        return self.before[-1].text


@dataclass(eq=False)
class Group:
    """Formulas that make one condition. `joins` has "and" or "or" for each but the first."""

    members: list[Clause]
    joins: list[str] = field(default_factory=list)
    negated: bool = False

    @property
    def inputs(self) -> frozenset[str]:
        return frozenset[str]().union(*(member.inputs for member in self.members))

    def condition(self, without: Clause | None = None) -> Condition | None:
        """A member that cannot be read is taken as telling nothing, which only widens the condition."""
        ways: list[list[Condition | None]] = []
        for join, member in zip(["or", *self.joins], self.members, strict=True):
            ways += [[]] * (join == "or")
            ways[-1] = [*ways[-1], None if member is without else member.condition]
        if not all(all(way) if self.negated else any(way) for way in ways):
            return None
        whole = AnyOf(tuple(AllOf(tuple(filter(None, way))) for way in ways))
        return Not(whole) if self.negated else whole


def lead_of(clause: Clause) -> str:
    """The kind of word that stands before it where a condition's would."""
    found = LEAD.search(clause.words[-120:])
    if not found or (found["noun"] and not clause.is_simple):
        return ""
    if found["as"]:  # before anything else it means "because" or "like"
        return "if" if is_approach(clause.condition) else ""
    return next(kind for kind in LEADS if found[kind])


def sort_clauses(clauses: Sequence[Clause], closing: list[Stretch]) -> None:
    """Settle each clause's part. `closing` is the prose after the last."""
    refused: set[Clause] = set()
    while True:
        Passage(clauses, closing, refused).read()
        narrowing = {
            member
            for claim in clauses
            if not claim.is_case
            for group in claim.cases
            for member in group.members
            if claim.is_stated or member.inputs & (claim.inputs | _others(claim, member))
        }
        idle = {c for c in clauses if c.is_case and not c.is_firm and c not in narrowing}
        if not idle:
            return
        refused |= idle


def _others(claim: Clause, member: Clause) -> frozenset[str]:
    """What the claim's other conditions tie it to."""
    others = (
        m for group in claim.cases for m in group.members if m is not member and m.inputs & claim.inputs
    )
    return frozenset[str]().union(*(other.inputs for other in others))


@dataclass
class Passage:
    clauses: Sequence[Clause]
    closing: list[Stretch]
    refused: set[Clause]  # they stand where a condition stands, but narrow nothing

    active: list[Group] = field(default_factory=list)
    passed: list[Group] = field(
        default_factory=list
    )  # earlier ones of the sentence, which "otherwise" negates
    trailed: list[Group] = field(default_factory=list)  # those that followed the latest claim
    spent: bool = False  # a claim has been made since the last condition
    lists: list[tuple[int, list[Group]]] = field(
        default_factory=list
    )  # each open list's indent and conditions
    general: bool = False

    def read(self) -> None:
        for clause in self.clauses:
            clause.is_case = clause.is_firm = False
            clause.cases, clause.rivals, clause.equalities = [], [], []
        index = 0
        while index < len(self.clauses):
            self._advance(index)
            group = self._group(index)
            if group and (self._trail(index, group) or self._lead(index, group)):
                index += len(group.members)
            else:
                self._claim(index)
                index += 1

    def _after(self, index: int) -> list[Stretch]:
        return self.clauses[index + 1].before if index + 1 < len(self.clauses) else self.closing

    def _gap(self, index: int) -> str | None:
        """The words between this clause and the one before, if the two are of one sentence."""
        if not 0 < index < len(self.clauses):
            return None
        stretches, previous = self.clauses[index].before, self.clauses[index - 1]
        for position, stretch in enumerate(stretches):
            is_at_display = (previous.display and not position) or (
                self.clauses[index].display and stretch is stretches[-1] and not stretch.text
            )
            if stretch.stop or (stretch.start and not (stretch.start == "paragraph" and is_at_display)):
                return None
        return " ".join(stretch.text for stretch in stretches).strip()

    def _advance(self, index: int) -> None:
        """Let the prose before a clause end the conditions that it ends."""
        clause, last = self.clauses[index], ""
        for position, stretch in enumerate(clause.before):
            is_by_display = (index and self.clauses[index - 1].display and not position) or (
                clause.display and stretch is clause.before[-1] and not stretch.text
            )
            if stretch.start == "item":
                introduces = not stretch.stop and (not self.lists or stretch.indent > self.lists[-1][0])
                self.lists = [level for level in self.lists if level[0] <= stretch.indent]
                if not self.lists or self.lists[-1][0] < stretch.indent:
                    self.lists.append((stretch.indent, self.active if introduces else self._base()))
                self._begin_sentence()
            elif stretch.stop or stretch.start == "block" or (stretch.start and not is_by_display):
                if stretch.start:
                    self.lists = [level for level in self.lists if level[0] < stretch.indent]
                if stretch.start == "block" or not re.match(rf"(?:then|{OTHERWISE})\b", stretch.text):
                    self._begin_sentence()
            for end in ENDS_REACH.finditer(stretch.text):
                if (
                    end.start() or position or stretch.stop or stretch.start or not index
                ):  # or it trails a claim
                    self._end_reach(negate=bool(end["otherwise"]))
            is_turn = TURNS.search(stretch.text) or FOR_EVERY.search(stretch.text)
            if is_turn and self.spent and not self._is_trailed(index):
                self.passed, self.active = [*self.passed, *self.active[-1:]], self._base()
            self.general |= bool(FOR_EVERY.search(stretch.text))
            last = stretch.text
        if self.trailed and FOLLOWS.search(last) and self._gap(index) is not None:
            self.active = [*self.active, *self.trailed]

    def _base(self) -> list[Group]:
        return self.lists[-1][1] if self.lists else []

    def _begin_sentence(self) -> None:
        self.active, self.passed, self.trailed = self._base(), [], []
        self.spent = self.general = False

    def _end_reach(self, *, negate: bool) -> None:
        latest = self.trailed or [group for group in self.active if group not in self._base()][-1:]
        kept = [group for group in self.active if group not in latest] if negate else []
        opposite = [Group(g.members, g.joins, not g.negated) for g in (*self.passed, *latest)]
        self.active, self.passed, self.trailed, self.spent = kept + opposite * negate, [], [], False

    def _may_be_case(self, clause: Clause) -> bool:
        return clause.is_marked or not (clause.display or clause.must_claim or clause in self.refused)

    def _group(self, index: int) -> Group | None:
        """The formulas that "and", "or" or a list's commas join, if they could be a condition."""
        first, lead = self.clauses[index], lead_of(self.clauses[index])
        if not (first.is_marked or (lead and (self._may_be_case(first) or lead in ("both", "only")))):
            return None
        members, joins = [first], []
        for later in range(index + 1, len(self.clauses)):
            clause, gap = self.clauses[later], self._gap(later)
            found = JOINS.fullmatch(gap) if gap else None
            if not found or (found["noun"] and not clause.is_simple) or not self._may_be_case(clause):
                break
            if self._is_trailed(later + 1):  # "P when A and Q when B"
                break
            members.append(clause)
            joins.append(("," if found["comma"] else "") + (found["word"] or ""))
        # A comma may as well end the condition, so it joins only where the rest shows a list.
        while any(j.startswith(",") and not m.is_marked for j, m in zip(joins, members[1:], strict=True)):
            has_then = re.match(r",? ?then\b", self._after(index + len(joins))[0].text)
            if has_then or (joins[-1] != "," and joins[0] == "," and all(m.sets_value for m in members)):
                break
            del members[-1], joins[-1]
        word = "or" if any(join.endswith("or") for join in joins) else "and"
        return Group(members, [join.strip(",") or word for join in joins], negated=lead == "unless")

    def _is_trailed(self, index: int) -> bool:
        """Whether only a word such as "when" parts this clause from the one before."""
        gap = self._gap(index)
        found = LEAD.search(gap) if gap and len(gap) < 120 and lead_of(self.clauses[index]) else None
        return bool(gap and found and TRAILS.fullmatch(gap[: found.start()]))

    def _trail(self, index: int, group: Group) -> bool:
        """Take a group that follows a claim as its condition."""
        lead, after = lead_of(group.members[0]), index + len(group.members)
        if not index or self.clauses[index - 1].is_case or (gap := self._gap(index)) is None:
            return False
        if (found := EQUALITY.match(gap)) and LEAD.fullmatch(gap[found.end() :]):
            self.clauses[index - 1].equalities.append((group, lead))
            self._take(group, firm=True)
            return True
        onward = self._gap(after)
        leads_on = onward is not None and not re.search(r"[;)]|\b(?:and|but|while|so|whereas|or)\b", onward)
        if self._is_trailed(index):
            if leads_on and (gap.startswith(",") or re.match(r",? ?then\b", onward or "")):
                return False
        elif not group.members[0].is_marked or onward is not None:
            return False
        claims = list(self._joined_claims(index - 1))
        if lead in ("both", "only"):
            return self._converse(claims[0], group, index, both=lead == "both")
        if lead == "for" and any(member.computes and not member.is_marked for member in group.members):
            return False
        for claim in claims:
            replaced = [g for g in claim.cases if g.inputs & group.inputs and self._is_shared(g, claim)]
            claim.cases = [*(g for g in claim.cases if g not in replaced), group]
        self._take(group, firm=False)
        self.passed, self.trailed = [*self.passed, *self.trailed], [group]
        return True

    def _is_shared(self, group: Group, claim: Clause) -> bool:
        """Whether an earlier claim has had this condition, so that a new one may be its alternative."""
        index = self.clauses.index(claim)
        return any(group in other.cases for other in self.clauses[max(0, index - 20) : index])

    def _joined_claims(self, index: int) -> Iterator[Clause]:
        yield self.clauses[index]
        while self._gap(index) in ("and", ",") and not self.clauses[index - 1].is_case:
            index -= 1
            yield self.clauses[index]

    def _converse(self, claim: Clause, group: Group, index: int, *, both: bool) -> bool:
        """In "P only if Q", Q is claimed where P holds. "Exactly when" claims the converse too."""
        if any(member.is_marked for member in group.members):
            return False
        for offset in range(len(group.members)):
            self._claim(index + offset)
            group.members[offset].cases = [*claim.cases, Group([claim])]
        if both:
            claim.cases = [*claim.cases, group]
        elif self._may_be_case(claim):
            claim.is_case, claim.cases = True, []
        return True

    def _lead(self, index: int, group: Group) -> bool:
        """Take a group as the condition of what follows."""
        first, lead = group.members[0], lead_of(group.members[0])
        found = LEAD.search(words := first.words[-160:])
        opening = words[: found.start()] if found else ""
        is_direct = bool(found and not found["noun"])
        firm = is_direct and (
            lead == "suppose" or (lead in ("if", "unless") and bool(OPENS_SENTENCE.search(opening)))
        )
        if not (first.is_marked or firm):
            onward = self._gap(index + len(group.members))
            is_inside = first.is_simple and onward is not None and not BREAKS_CLAUSE.search(onward)
            if lead in ("both", "only") or not (OPENS_CLAUSE.search(opening) or is_inside):
                return False
            if lead == "for" and any(member.computes for member in group.members):
                return False
        base = self._base()
        own = [g for g in self.active if g not in base]
        ended = own if self.spent and len(own) < 2 else [g for g in own if g.inputs & group.inputs]
        ended = ended or own[-1:] * self.spent
        self.passed = [*self.passed, *self.trailed, *ended]
        self.active, self.trailed, self.spent = (
            [*(g for g in self.active if g not in ended), group],
            [],
            False,
        )
        self._take(group, firm=firm)
        return True

    def _take(self, group: Group, *, firm: bool) -> None:
        for member in group.members:
            member.is_case, member.is_firm = True, firm or member.is_marked
            member.cases = [
                other for other in self.active if other is not group
            ]  # in case it narrows nothing

    def _claim(self, index: int) -> None:
        clause, after = self.clauses[index], self._after(index)[0]
        is_same_sentence = not (after.stop or (after.start and not clause.display))
        if is_same_sentence and (end := ENDS_REACH.match(after.text)):
            self._end_reach(negate=bool(end["otherwise"]))
        clause.cases = list(self.active)
        clause.general = self.general or (is_same_sentence and bool(FOR_EVERY.search(after.text)))
        self.spent, clause.problem = True, ""
        if DENIES.search(clause.words[-40:]):
            clause.problem = "the sentence denies this formula; write the relation that does hold"
        elif is_same_sentence and clause.cases and CONVERSE.match(after.text):
            clause.problem = "the converse would go unchecked; join the two formulas by `exactly when`"
        if self._gap(index) in ("or", ", or") and not (previous := self.clauses[index - 1]).is_case:
            clause.rivals = [*previous.rivals, previous]
            for rival in clause.rivals:
                rival.rivals.append(clause)
