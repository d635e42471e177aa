"""Look things up by where they begin on a page."""

from bisect import bisect_left
from typing import Protocol, TypeVar


class Span(Protocol):
    @property
    def start(self) -> int: ...


S = TypeVar("S", bound=Span)


def start_of(span: Span) -> int:
    return span.start


def between(spans: list[S], start: int, end: int) -> list[S]:
    """Those of the ordered spans that begin in the range."""
    first, last = (bisect_left(spans, edge, key=start_of) for edge in (start, end))
    return spans[first:last]
