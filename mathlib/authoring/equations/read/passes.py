"""What a notation does to a whole statement: bind letters before it is read, or complete it after."""

from collections.abc import Callable

from mathlib.authoring.equations.node import Chain
from mathlib.authoring.equations.read.layout import Draft
from mathlib.authoring.equations.read.parser import Parser

Scope = Callable[[Parser, Draft], tuple[Parser, Draft]]
Completion = Callable[[Chain], Chain]
SCOPES: list[Scope] = []
COMPLETIONS: list[Completion] = []


def scopes(scope: Scope) -> Scope:
    SCOPES.append(scope)
    return scope


def completes(completion: Completion) -> Completion:
    COMPLETIONS.append(completion)
    return completion


def scoped(parser: Parser, draft: Draft) -> tuple[Parser, Draft]:
    for scope in SCOPES:
        parser, draft = scope(parser, draft)
    return parser, draft


def completed(chain: Chain) -> Chain:
    for completion in COMPLETIONS:
        chain = completion(chain)
    return chain
