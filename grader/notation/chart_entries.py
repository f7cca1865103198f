"""A chart's cells written one by one, and the value and back-pointer in each."""

import re
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from grader.errors import UnreadableError
from grader.notation.axes import Axis
from grader.notation.grids import cells_of
from grader.notation.lists import split_outside_brackets
from reference.chart import Cell

FIGURE = re.compile(r"[-+(\[↖↑<]* ?(?:\.?\d|inf\b|max|min|frac)")
EMPTY = {"", "-", "--", "—", ".", "*", "x", "_", "n/a"}

_PART = r" *([^\s,;\[\]()|]{1,30}) *"
_ADDRESS = rf"[\[({{]{_PART}(?:[,;]|\] ?\[){_PART}[\])}}]"
_CELL = re.compile(rf"(?:(?<![\w*/+(])[^\W\d]\w{{0,9}} ?)??(?<!max)(?<!min){_ADDRESS} *(?::=?|=|->|(?= [\d.]))")
_BARE_CELL = re.compile(rf"(?:cell )?{_PART}(?:[,/@]| at | ){_PART}[:=]", re.IGNORECASE)
_UNMARKED_CELL = re.compile(r"[ |]*(</?\w+>|[^\W\d][^\s/,|]*)(?:[/,] ?| *\| *)(</?\w+>|[^\W\d][^\s,|]*)[ |]+(?=[\d.])")
_TIMED_CELL = re.compile(rf" *[^\W\d_]+_?\{{?(\d{{1,2}})\}}?\({_PART}\) *[:=]")
_BEFORE_A_REFERENCE = re.compile(r"(?:[*/+=(-]|from|via|bp|pointer)[ :]*$")
_COLUMN_HEADING = re.compile(
    r" *(?:#+ |(?:column|word|step|t ?=) ?\d*[ ,:(]*)?([^\s:)]+)\)? *(?::|=|$| (?=[\d.]))", re.I
)
_NEXT_IN_COLUMN = re.compile(r"[,;] (?=[^\W\d]\S* ?[:= ] ?(?:[\d.(]|max|min))")
_ROW_IN_COLUMN = re.compile(r" *(\S+?)(?: ?[:=] ?| )(?= *(?:[\d.(]|max|min|[Pp]\())")
_POINTER = re.compile(
    r"(?:\b(?:from|via|bp|back[- ]?pointers?|back|ptr|pointer|prev\w*)\b|<-|[↖↑↗↙↘↓])(?: *(?:[:=]|->|to\b|is\b))? *"
    rf"(?:\w?{_ADDRESS}|([^\s,;()\[\]]{{1,30}}?)(?=[\s,;)\]]|\.?$))"
    rf"|(?<![^\s\d])[(\[]{_PART}[)\]]|(?<![^\s/,;]){_PART}$",
    re.IGNORECASE,
)
_DECORATION = re.compile(r"[↖↑↗↙↘↓]|<-|^->|\*$|\( *\)|\[ *\]")


class Entry(NamedTuple):
    """What one cell holds. `pointer` is the row that its back-pointer names."""

    text: str
    pointer: int | None = None


Placement: TypeAlias = list[tuple[Cell, Entry]]


class EntryReader:
    def __init__(self, rows: Sequence[str], columns: Sequence[str], pointers: bool) -> None:
        self.rows, self.columns, self.pointers = Axis(rows), Axis(columns), pointers

    def entry(self, text: str) -> Entry:
        text, pointer = text.replace("<br>", " ").replace(" | ", " ").strip(" ,;|"), None
        for match in _POINTER.finditer(text) if self.pointers and not text.replace(".", "").isdecimal() else ():
            if (pointer := self._row_pointed_at(match)) is not None:
                text = text[: match.start()] + text[match.end() :]
                break
        text = _DECORATION.sub("", text.strip()).strip(" ,;/")
        return Entry("" if text.lower() in EMPTY else text, pointer)

    def _row_pointed_at(self, match: re.Match[str]) -> int | None:
        first, second, announced, bracketed, last = match.groups()
        if first:
            return (self._cell(first, second) or [None])[0]
        # With no 'from' before it, a number is a value and never a row.
        unannounced = bracketed or last
        rows = self.rows.indexes(announced) if announced else self.rows.named(unannounced)
        return rows[0] if rows and (announced or any(map(str.isalpha, unannounced))) else None

    def _cell(self, first: str, second: str) -> Cell | None:
        """Row then column, or the other way round where the names allow only that."""
        numbered = first.isdecimal() and second.isdecimal()
        for row, column in [(first, second), (second, first)][: 2 - numbered]:
            rows, columns = self.rows.indexes(row), self.columns.indexes(column)
            if rows and columns:
                if len(rows) > 1 or len(columns) > 1:
                    raise UnreadableError(f"[{first}, {second}] names more than one cell; number the cells from 0")
                return rows[0], columns[0]
        return None

    def listed(self, line: str) -> Placement:
        """[NN, dog]: .0006 (from CD), v(1, 2) = 3, v_2(NN) = .0006, or NN/dog: .0006."""
        addresses = [
            (match, self._cell(*match.groups()))
            for match in _CELL.finditer(line)
            if not _BEFORE_A_REFERENCE.search(line, max(0, match.start() - 10), match.start())
        ]
        if timed := _TIMED_CELL.match(line):
            addresses = [(timed, self._cell(timed[2], timed[1]))]
        elif not addresses and (bare := _BARE_CELL.match(line) or _UNMARKED_CELL.match(line)):
            addresses = [(bare, self._cell(*bare.groups()))]
        found = [(match, cell) for match, cell in addresses if cell]
        ends = [match.start() for match, _ in found[1:]] + [len(line)]
        return [(cell, self.entry(line[match.end() : end])) for (match, cell), end in zip(found, ends, strict=False)]

    def by_column(self, line: str, column: int | None) -> tuple[int, Placement] | None:
        """`dog: NN .0006 (from CD), VB .0003`, with the word on this line or an earlier one; and `End: 3e-6`."""
        heading = _COLUMN_HEADING.match(line)
        if heading and len(columns := self.columns.named(heading[1])) == 1:
            column, line = columns[0], line[heading.end() :]
            if column in self.columns.edges and self._is_one_value(line):
                return column, [((self.rows.named(heading[1])[0], column), self.entry(line))]
        if column is None:
            return None
        placed = []
        for part in filter(str.strip, split_outside_brackets(line, _NEXT_IN_COLUMN)):
            row = _ROW_IN_COLUMN.match(part)
            if not row or len(rows := self.rows.named(row[1])) != 1 or not self._is_one_value(part[row.end() :]):
                return None
            placed.append(((rows[0], column), self.entry(part[row.end() :])))
        return column, placed

    def _is_one_value(self, text: str) -> bool:
        """As against a row of a table."""
        value = self.entry(text).text
        return "=" in value or (bool(FIGURE.match(value)) and len(cells_of(value)) == 1)
