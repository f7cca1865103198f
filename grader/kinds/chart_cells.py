"""Marks a chart's cells, carrying errors forward: one slip costs one cell."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from grader.kinds.judgement import CellState
from grader.kinds.rules import Rules
from grader.kinds.value import claimed_value, number_key
from grader.kinds.verdict import Verdict
from grader.notation.values import Reading
from reference.chart import Cell, Chart
from reference.exact import Number

REMEMBERED = 20_000


class MarkedCells(NamedTuple):
    """`states` has the cells that count. `own` has a value for every cell: the student's, where it can be built on."""

    states: dict[Cell, CellState]
    own: dict[Cell, Number]
    slips: int


class CellMarker:
    def __init__(self, chart: Chart, rules: Rules) -> None:
        self.chart, self.rules = chart, rules
        zero = chart.semiring.zero
        self.graded = [cell for cell, value in chart.values.items() if value != zero and cell != chart.start]
        # A class writes the same few values into the same cells.
        self.judge = lru_cache(REMEMBERED)(self._judge)

    def _judge(self, value: Number, text: str) -> tuple[Verdict, Number | None]:
        """A cell holds the number that its working ends on, so a slip of arithmetic is a slip like any other."""
        key = number_key(value, self.rules)
        verdict = key.judge(text)
        if verdict.cause == "broken-chain" and isinstance(verdict.reading, Reading):
            last = key.judge(str(Reading(verdict.reading.links[-1:])))
            verdict = last if last.status == "wrong" else verdict
        return verdict, claimed_value(verdict)

    def fits(self, value: Number, text: str) -> Verdict:
        return self.judge(value, text)[0]

    def mark(self, texts: Mapping[Cell, str]) -> MarkedCells:
        chart = self.chart
        zero = chart.semiring.zero
        judged = {cell: self.judge(chart.values.get(cell, zero), text) for cell, text in texts.items()}
        # Zeros make the recurrence trivial. One can be an honest slip; more are not built on.
        zeroed = [
            cell
            for cell in self.graded
            if cell in judged and judged[cell][1] in (0, zero) and judged[cell][0].status == "wrong"
        ]
        omitted = [cell for cell in self.graded if cell not in judged] if zero == 0 else []
        hollow = zeroed + omitted
        states: dict[Cell, CellState] = {}
        own: dict[Cell, Number] = {}
        for cell, terms in chart.terms.items():
            expected = own[cell] = chart.values[cell]
            if cell not in judged:
                if cell in self.graded:
                    states[cell] = "missing"
                    own[cell] = zero if hollow == [cell] else expected
                continue
            verdict, value = judged[cell]
            if cell not in self.graded and (verdict.status == "correct" or value in (0, zero)):
                continue
            if verdict.status != "correct" and cell != chart.start:
                carried = chart.work(terms, own)
                if carried not in (expected, zero):
                    second = self.fits(carried, texts[cell])
                    verdict = second._replace(cause="carried") if second.status != "wrong" else verdict
            states[cell] = _state(verdict)
            if (
                value is not None
                and (value == zero or not isinstance(value, float))
                and (cell not in hollow or len(hollow) == 1)
            ):
                own[cell] = value
        for cell, (_, value) in judged.items():
            if cell not in chart.terms and value not in (0, zero):
                states[cell] = "wrong" if value is not None else "review"
        slips = sum(state in ("wrong", "missing") for state in states.values())
        if slips > max(1, len(self.graded) // 2):
            # Among so many errors, a cell that follows the recurrence does so by chance.
            states = {cell: "wrong" if state == "carried" else state for cell, state in states.items()}
        return MarkedCells(states, own, slips)


def _state(verdict: Verdict) -> CellState:
    if verdict.status == "correct":
        return "carried" if verdict.cause == "carried" else "right"
    return "review" if verdict.status == "review" else "wrong"
