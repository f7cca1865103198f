"""A dynamic-programming chart, with its result or with its back-pointers and best path."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from grader.errors import UnreadableError, excerpt
from grader.kinds.chart_cells import CellMarker, MarkedCells
from grader.kinds.judgement import WHOLE, CellView, ChartView, Figure, Judgement, Key, Outcome, Reason, diagnosed
from grader.kinds.rules import Rules
from grader.kinds.tags import read_path
from grader.notation.charts import ChartNotation, Placement
from grader.notation.lists import structured
from reference.chart import Cell, Chart, Values
from reference.exact import rounded, show
from reference.solution import Mistake, Solution

RESULT_SHARE = Fraction(1, 5)
POINTERS_SHARE = PATH_SHARE = Fraction(3, 20)
# What a carried cell earns when the errors before it are a wrong method, not a slip.
CARRIED_UNDER_WRONG_METHOD = Fraction(1, 2)
MOST_CELLS_NAMED = 6

_STATES_RESULT = re.compile(r"(?i)\b(?:distance|result|answer|total|probability|score)\b|^\W*[\d.]+\W*$")
_FIGURE = re.compile(r"(?<![\w.])\.?\d")


@dataclass
class _Answer:
    texts: dict[Cell, str]
    pointers: dict[Cell, int]
    remarks: list[str]
    paths: list[str]


class ChartKey(Key):
    def __init__(self, solution: Solution[Chart], rules: Rules) -> None:
        self.solution, self.chart = solution, solution.value
        chart = self.chart
        self.traced = bool(chart.path_columns)
        self.reader = ChartNotation(chart.rows, chart.columns, self.traced)
        self.marker = CellMarker(chart, rules)
        self.best_path = chart.best_path() if chart.semiring.choose != "sum" else []
        self.words = [chart.columns[column] for column in chart.path_columns]
        self.states = list(
            dict.fromkeys(chart.rows[row] for row, column in chart.terms if column in chart.path_columns)
        )
        # The first column can only point to the start.
        self.pointing = [cell for cell in self.marker.graded if self.traced and cell[1] > 1]

    def notation(self) -> str:
        if self.traced:
            return (
                "One cell a line, as in “[TAG, word]: .9*.8*.5 = .36 (from TAG)”, or a table with “(from TAG)” after "
                "each value. Then a line “Best path: TAG TAG …”."
            )
        return f"A table, one row a line, with or without headers. Then a line “The {self.chart.result_name} is …”."

    def mark(self, text: str) -> Judgement:
        answer = self._read(structured(text))
        cells = self.marker.mark(answer.texts)
        mistake = self._diagnose(answer.texts) if cells.slips else None
        carried = CARRIED_UNDER_WRONG_METHOD if mistake and cells.slips > 1 else WHOLE
        path: list[Cell] = []
        if self.traced:
            path, path_reason = self._mark_path(answer, cells)
            rest = [*self._mark_pointers(answer, cells, path), path_reason]
        else:
            rest = self._mark_result(answer, cells, carried)
        if not answer.texts and not any(reason.outcome == "earned" for reason in rest) and not path:
            raise UnreadableError(f"no cells of a chart were found in {excerpt(text)}")
        # What seems to be missing may be in a line that could not be placed.
        unplaced = next((line for line in answer.remarks if _FIGURE.search(line)), None)
        reasons = self._cell_reasons(cells, 1 - sum(reason.share for reason in rest), carried, unplaced) + rest
        views = self._views(answer, cells)
        read_as = "; ".join(f"{self.chart.name(cell)} {view.text}" for cell, view in views.items() if view.text)
        read_as += f"; best path {' '.join(self.chart.labels(path))}" if path else ""
        figure = ChartView(self.chart.rows, self.chart.columns, views, self.best_path, path)
        return Judgement(diagnosed(reasons, mistake), read_as.lstrip("; ") or None, [figure])

    def _read(self, text: str) -> _Answer:
        reading = self.reader.read(text)
        placed = reading.cells + [pair for table in reading.tables for pair in max(table, key=self._agreement)]
        written: dict[Cell, dict[str, None]] = {}
        for cell, entry in placed:
            if entry.text:
                written.setdefault(cell, {})[entry.text] = None
        texts = {cell: " or ".join(each) for cell, each in written.items()}
        pointers = {cell: entry.pointer for cell, entry in placed if entry.pointer is not None}
        paths = [line for line in reading.remarks if self.traced and self._names_path(line)]
        answer = _Answer(texts, pointers, [line for line in reading.remarks if line not in paths], paths)
        self._gather_goal(answer)
        return answer

    def _agreement(self, placement: Placement) -> int:
        values, zero = self.chart.values, self.chart.semiring.zero
        return sum(
            self.marker.fits(values[cell], entry.text).status == "correct"
            for cell, entry in placement
            if entry.text and values.get(cell, zero) != zero
        )

    def _names_path(self, line: str) -> bool:
        named = re.findall(r"[^\s,;:()\[\]{}<>|/=_.]+", line.lower().replace("->", " "))
        states = {state.lower() for state in self.states}
        tags = sum(
            word in states or (len(parts := word.split("-")) > 1 and states >= set(parts) and len(parts))
            for word in named
        )
        return tags >= len(self.words) or (tags > 0 and bool(re.search(r"(?i)\b(?:path|sequence)\b", line)))

    def _gather_goal(self, answer: _Answer) -> None:
        """The end cell's value may stand elsewhere in the end column, or in a sentence."""
        chart, goal = self.chart, self.chart.goal
        if goal is None or (0, goal[1]) in chart.terms:
            return
        beside = {cell: text for cell, text in answer.texts.items() if cell[1] == goal[1] and cell != goal}
        values = {cell: self.marker.judge(chart.result, text)[1] for cell, text in beside.items()}
        live = {
            cell: value for cell, value in values.items() if value is not None and value not in (0, chart.semiring.zero)
        }
        for cell in live:
            del answer.texts[cell]
        if goal in answer.texts:
            return
        if live and chart.semiring.choose == "sum":
            answer.texts[goal] = show(chart.semiring.chosen(list(live.values())))
        elif live:
            chosen = next(cell for cell, value in live.items() if value == chart.semiring.chosen(list(live.values())))
            answer.texts[goal] = beside[chosen]
            if (pointer := answer.pointers.pop(chosen, chosen[0])) or chosen[0]:
                answer.pointers.setdefault(goal, pointer)
        elif answer.texts:
            stated = [line for line in answer.remarks + answer.paths if _FIGURE.search(line)]
            stated = [line for line in stated if line in answer.paths or _STATES_RESULT.search(line)]
            if len(stated) == 1 and self.marker.judge(chart.result, stated[0])[1] is not None:
                answer.texts[goal] = stated[0]

    def _diagnose(self, texts: Mapping[Cell, str]) -> Mistake[Chart] | None:
        """The wrong method that gives every cell as written, and something other than the key in one of them."""
        zero = self.chart.semiring.zero
        for mistake in self.solution.mistakes:
            wrong = mistake.value.values
            written = [cell for cell in texts if cell in wrong and cell != self.chart.start]
            if any(wrong[cell] != self.chart.values[cell] for cell in written) and all(
                self.marker.fits(wrong[cell], texts[cell]).status != "wrong"
                for cell in written
                if wrong[cell] != zero or cell in self.marker.graded
            ):
                return mistake
        return None

    def _cell_reasons(
        self, cells: MarkedCells, weight: Fraction, carried: Fraction, unplaced: str | None
    ) -> list[Reason]:
        # A cell that should be empty costs as much as any other, unless it follows from an earlier slip.
        counted = {
            cell: state for cell, state in cells.states.items() if cell in self.marker.graded or state != "carried"
        }
        each = weight / max(1, len(counted))
        reasons = []

        def add(outcome: Outcome, state: str, text: str, part: Fraction = WHOLE, tell: bool = False) -> None:
            if (found := [cell for cell in counted if counted[cell] == state]) and part:
                names = ", ".join(map(self.chart.name, found[:MOST_CELLS_NAMED]))
                names += f" and {len(found) - MOST_CELLS_NAMED} more" if len(found) > MOST_CELLS_NAMED else ""
                detail = f"It is {self._expected(found[0]) or 'empty'}." if tell and len(found) == 1 else ""
                reasons.append(
                    Reason(outcome, each * len(found) * part, text.format(names=names, count=len(found)), detail)
                )

        add("earned", "right", "Cells that are right: {count}.")
        add("earned", "carried", "Worked correctly from your own earlier cells: {names}.", carried)
        add("lost", "carried", "Those cells rest on a wrong method, and earn half.", 1 - carried)
        add("lost", "wrong", "Wrong: {names}.", tell=True)
        add("pending", "review", "A person will look at {names}.")
        if unplaced:
            place = excerpt(unplaced).replace("{", "{{").replace("}", "}}")
            add("pending", "missing", f"Some cells were not found, and the line {place} could not be read as cells.")
        else:
            add("lost", "missing", "Some cells are missing.")
        return reasons or [Reason("earned", weight, "The chart has no cell to fill.")]

    def _mark_result(self, answer: _Answer, cells: MarkedCells, carried: Fraction) -> list[Reason]:
        """Where no line states the result, the chart's own last cell does."""
        chart, name = self.chart, self.chart.result_name
        figured = [line for line in answer.remarks if _FIGURE.search(line)]
        stated = [line for line in figured if _STATES_RESULT.search(line)]
        stated = stated or [line for line in figured if self.marker.fits(chart.result, line).status == "correct"]
        if not stated and not (chart.goal and chart.goal in answer.texts):
            return [Reason("pending" if figured else "lost", RESULT_SHARE, f"The {name} was not found.")]
        answer.remarks[:] = [line for line in answer.remarks if line not in stated]
        text = " or ".join(dict.fromkeys(stated)) if stated else answer.texts[chart.goal or chart.start]
        verdict = self.marker.fits(chart.result, text)
        sources = [source for term in chart.final for source in term.sources]
        if (
            verdict.status == "wrong"
            and carried == WHOLE
            and any(cells.states.get(cell) == "carried" for cell in sources)
        ):
            if self.marker.fits(chart.work(chart.final, cells.own), text).status == "correct":
                return [
                    Reason(
                        "earned",
                        RESULT_SHARE,
                        f"The {name} follows from your own chart.",
                        f"The key has {show(chart.result)}.",
                    )
                ]
        return [verdict.reason(RESULT_SHARE, f"The {name}")]

    def _mark_pointers(self, answer: _Answer, cells: MarkedCells, path: Sequence[Cell]) -> list[Reason]:
        """The best path shows the back-pointers along it."""
        chart = self.chart
        pointers = {cell: source[0] for source, cell in pairwise(path) if cell in answer.texts} | answer.pointers
        right, wrong, missing = [], [], []
        for cell in self.pointing:
            charts = [chart.values, cells.own] if cells.states[cell] != "wrong" or cells.slips == 1 else [chart.values]
            allowed = {row for values in charts for row, _ in chart.best_sources(chart.terms[cell], values)}
            (missing if cell not in pointers else right if pointers[cell] in allowed else wrong).append(cell)
        each = POINTERS_SHARE / max(1, len(self.pointing))
        reasons = [
            Reason("earned", each * len(right), f"Back-pointers that are right: {len(right)}."),
            Reason("lost", each * len(wrong), f"Wrong back-pointer in {', '.join(map(chart.name, wrong))}."),
            Reason("lost", each * len(missing), "Some back-pointers are missing."),
        ]
        return [reason for reason in reasons if reason.share]

    def _mark_path(self, answer: _Answer, cells: MarkedCells) -> tuple[list[Cell], Reason]:
        chart = self.chart
        try:
            named = {tuple(read_path(line, self.states, self.words)) for line in answer.paths}
        except UnreadableError as error:
            return [], Reason("pending", PATH_SHARE, f"The best path could not be read: {error}.")
        if not named:
            listed = any(re.search(r"(?i)\b(?:path|sequence)\b", line) for line in answer.remarks)
            return [], Reason("pending" if listed else "lost", PATH_SHARE, "The best path was not found.")
        labels = named.pop()
        if named or len(labels) != len(self.words):
            return [], Reason("pending", PATH_SHARE, "The best path is not one tag for each word.")
        path = [
            chart.start,
            *((chart.rows.index(label, 1), column) for label, column in zip(labels, chart.path_columns, strict=True)),
        ]
        path += [chart.goal] if chart.goal and chart.goal not in path else []
        if self._is_best(path, chart.values):
            return path, Reason("earned", PATH_SHARE, "The best path is right.")
        detail = f"The key has {' '.join(chart.labels(self.best_path))}."
        if 0 < cells.slips <= max(1, len(self.marker.graded) // 2) and self._is_best(path, cells.own):
            return path, Reason("earned", PATH_SHARE, "The best path follows from your own chart.", detail)
        return path, Reason("lost", PATH_SHARE, "This is not the best path.", detail)

    def _is_best(self, path: Sequence[Cell], values: Values) -> bool:
        chart = self.chart
        return path[-1] in chart.best_sources(chart.final, values) and all(
            source in chart.best_sources(chart.terms[cell], values) for source, cell in pairwise(path)
        )

    def _views(self, answer: _Answer, cells: MarkedCells) -> dict[Cell, CellView]:
        views = {}
        for cell in sorted({*answer.texts, *cells.states}, key=lambda cell: cell[::-1] if self.traced else cell):
            state, text = cells.states.get(cell, "plain"), answer.texts.get(cell, "")
            if text:
                verdict, value = self.marker.judge(self.chart.values.get(cell, self.chart.semiring.zero), text)
                text = "?" if value is None else str(verdict.read_as).rpartition(" = ")[2]
            pointer = self.chart.rows[answer.pointers[cell]] if cell in answer.pointers else ""
            views[cell] = CellView(text, state, pointer, "" if state in ("right", "plain") else self._expected(cell))
        return views

    def _expected(self, cell: Cell) -> str:
        value = self.chart.values.get(cell)
        if value is None or isinstance(value, float):
            return "" if value is None else show(value)
        return show(value) if len(show(value)) < 14 else rounded(value, max(4, self.marker.rules.digits))

    def _pointer(self, cell: Cell) -> str:
        sources = self.chart.best_sources(self.chart.terms[cell], self.chart.values) if cell in self.pointing else []
        return self.chart.rows[sources[0][0]] if sources else ""

    def model_answer(self) -> str:
        chart = self.chart
        if not self.traced:
            rows = [["", *chart.columns], ["--"] * (len(chart.columns) + 1)]
            rows += [
                [label, *(self._expected((row, column)) for column in range(len(chart.columns)))]
                for row, label in enumerate(chart.rows)
            ]
            width = max(len(cell) for row in rows for cell in row)
            lines = ["| " + " | ".join(cell.ljust(width) for cell in row) + " |" for row in rows]
            result = (
                show(chart.result)
                if len(show(chart.result)) < 200 or isinstance(chart.result, float)
                else rounded(chart.result, 6)
            )
            return "\n".join([*lines, "", f"The {chart.result_name} is {result}."])
        lines = []
        repeats = len({column.lower() for column in chart.columns}) < len(chart.columns) or not all(
            re.fullmatch(r"[^\s,;\[\]()|\d]+", label) for label in (*chart.rows, *chart.columns)
        )
        for cell in self.marker.graded:
            name = f"[{cell[0]}, {cell[1]}]" if repeats else chart.name(cell)
            pointer = f" (from {self._pointer(cell)})" if self._pointer(cell) else ""
            lines.append(f"{name}: {chart.working(chart.terms[cell])} = {self._expected(cell)}{pointer}")
        return "\n".join([*lines, f"Best path: {' '.join(chart.labels(self.best_path))}"])

    def figures(self) -> Sequence[Figure]:
        cells = {cell: CellView(self._expected(cell), "plain", self._pointer(cell)) for cell in self.chart.values}
        return [ChartView(self.chart.rows, self.chart.columns, cells, self.best_path)]
