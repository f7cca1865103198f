"""Conditional distributions that are written out parameter by parameter, as in q(STOP|s) = 0.6."""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import TypeAlias

from reference.exact import rounded, show
from reference.solution import InputError, flaw

Condition: TypeAlias = tuple[str, ...]
# rows[condition][outcome], without the zeros.
Rows: TypeAlias = Mapping[Condition, Mapping[str, Fraction]]

_WRITABLE = re.compile(r"[\w'.]+(?:-[\w'.]+)*")


NOT_NORMALISED = flaw(
    "not-normalised", "Parameters are probabilities: those with the same condition must be at least 0 and sum to 1."
)


def term(letter: str, outcome: str, condition: Condition) -> str:
    return f"{letter}({outcome}|{','.join(condition)})"


def written(letter: str, rows: Rows) -> list[str]:
    return [
        f"{term(letter, outcome, condition)} = {show(value)}"
        for condition, row in rows.items()
        for outcome, value in row.items()
    ]


def row_fault(letter: str, rows: Rows, needed: Iterable[Condition] = ()) -> str | None:
    """What is wrong with the first row, of those given or needed, that is not a distribution."""
    for condition in dict.fromkeys([*rows, *needed]):
        row = rows.get(condition, {})
        if negative := [outcome for outcome, value in row.items() if value < 0]:
            return f"{term(letter, negative[0], condition)} is negative."
        if not row:
            return f"The parameters {term(letter, '·', condition)} are needed, and none is given."
        if (total := sum(row.values(), Fraction())) != 1:
            return f"The parameters {term(letter, '·', condition)} sum to {briefly(total)}, not 1."
    return None


def rescaled(rows: Rows) -> Rows:
    """Each row's positive parameters, divided by their sum."""
    positive = {given: {outcome: value for outcome, value in row.items() if value > 0} for given, row in rows.items()}
    totals = {given: sum(row.values()) for given, row in positive.items()}
    return {given: {outcome: row[outcome] / totals[given] for outcome in row} for given, row in positive.items()}


def briefly(value: Fraction) -> str:
    return show(value) if max(abs(value.numerator), value.denominator) < 10**20 else f"about {rounded(value, 8)}"


def require_writable(parameter: str, words: Iterable[str]) -> None:
    for word in words:
        if not _WRITABLE.fullmatch(word):
            raise InputError(parameter, f"students could not write '{word}' inside a parameter; use letters and digits")
