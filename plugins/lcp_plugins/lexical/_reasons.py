"""Reasons in plain words, given only where the value bears them out."""

from collections.abc import Callable

Reason = Callable[[float], str | None]


def above(limit: float, text: str) -> Reason:
    return lambda value: text.format(value) if value > limit else None


def below(limit: float, text: str) -> Reason:
    return lambda value: text.format(value) if value < limit else None
