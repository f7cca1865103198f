"""A chart as students write it: a table with or without headers, or a list of cells."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple, TypeAlias

from grader.errors import UnreadableError, excerpt
from grader.notation.axes import Axis
from grader.notation.grids import cells_of, is_rule, unfolded
from grader.notation.lists import split_outside_brackets, without_enumerators
from reference.chart import Cell

LONGEST_LINE = 5000

_PART = r" *([^\s,;\[\]()|]{1,30}) *"
_ADDRESS = rf"[\[({{]{_PART}(?:[,;]|\] ?\[){_PART}[\])}}]"
_CELL = re.compile(rf"(?:(?<![\w*/+(])[^\W\d]\w{{0,9}} ?)??(?<!max)(?<!min){_ADDRESS} *(?::=?|=|->|(?= [\d.]))")
_BARE_CELL = re.compile(rf"(?:cell )?{_PART}(?:[,/@]| at | ){_PART}[:=]", re.IGNORECASE)
_TIMED_CELL = re.compile(rf" *[^\W\d_]+_?\{{?(\d{{1,2}})\}}?\({_PART}\) *[:=]")
_REFERENCE = re.compile(r"(?:[*/+=(-]|from|via|bp|pointer)[ :]*$")
_POINTER = re.compile(
    r"(?:\b(?:from|via|bp|back[- ]?pointers?|back|ptr|pointer|prev\w*)\b|<-|[↖↑↗↙↘↓])(?: *(?:[:=]|->|to\b|is\b))? *"
    rf"(?:\w?{_ADDRESS}|([^\s,;()\[\]]{{1,30}}?)(?=[\s,;)\]]|\.?$))|(?<![^\s\d])[(\[]{_PART}[)\]]|(?<![^\s/,;]){_PART}$",
    re.IGNORECASE,
)
_ARROWS = re.compile(r"[↖↑↗↙↘↓]|<-|^->|\*$|\( *\)|\[ *\]")
_EMPTY = {"", "-", "--", "—", ".", "*", "x", "_", "n/a"}
_FIGURE = re.compile(r"^[-+(\[↖↑<-]*(?:\.?\d|inf\b|max|min|frac)")


class Entry(NamedTuple):
    """What one cell holds. `pointer` is the row that its back-pointer names."""

    text: str
    pointer: int | None = None


Placement: TypeAlias = list[tuple[Cell, Entry]]


@dataclass
class ChartReading:
    """`tables` has, for each table, every way in which it can be laid on the chart. `remarks` are the other lines."""

    cells: Placement = field(default_factory=list)
    tables: list[list[Placement]] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


class ChartNotation:
    def __init__(self, rows: Sequence[str], columns: Sequence[str], pointers: bool) -> None:
        self.rows, self.columns, self.pointers = Axis(rows), Axis(columns), pointers

    def read(self, text: str) -> ChartReading:
        reading = ChartReading()
        table: list[list[str]] = []
        column: int | None = None
        for line in [*self._lines(text), "end of text"]:
            if not line.strip() or is_rule(line):
                continue
            listed = self._listed_cells(without_enumerators(line))
            grouped = None if listed else self._column_of_cells(without_enumerators(line), column)
            cells = [] if listed or grouped else cells_of(line)
            is_header = self._is_header(cells)
            is_row = not is_header and self._is_row(cells, barred=bool(table) and "|" in line)
            if table and not is_row and not (is_header and len(table) == 1 and not self._is_header(table[0])):
                self._close(table, reading)
                table = []
            if grouped:
                column, listed = grouped
            if is_row or is_header:
                table.append(cells)
            elif listed or grouped:
                reading.cells += listed
            else:
                reading.remarks.append(line)
        reading.remarks.pop()
        return reading

    @staticmethod
    def _lines(text: str) -> Iterator[str]:
        if max(map(len, text.split("\n"))) > LONGEST_LINE:
            raise UnreadableError(f"a line is longer than {LONGEST_LINE:,} characters")
        for line in re.sub(r"\n[ \t]*(?==[^=]|≈|\(?(?:from|bp|back-?pointer\b))", " ", text).split("\n"):
            yield from unfolded(line)

    def _close(self, table: list[list[str]], reading: ChartReading) -> None:
        if len(table) == 1:
            reading.remarks.append(" ".join(table[0]))
        elif placements := list(self._placements(table)):
            reading.tables.append(placements)
        else:
            size = f"{self.rows.size} rows and {self.columns.size} columns"
            raise UnreadableError(f"the table that begins {excerpt(' '.join(table[0]))} does not fit a chart of {size}")

    def _cell(self, first: str, second: str) -> Cell | None:
        """Row then column, or the other way round where the names allow only that."""
        for row, column in ((first, second), (second, first)):
            rows, columns = self.rows.indexes(row), self.columns.indexes(column)
            if rows and columns:
                if len(rows) > 1 or len(columns) > 1:
                    raise UnreadableError(f"[{first}, {second}] names more than one cell; number the cells from 0")
                return rows[0], columns[0]
            if first.isdecimal() and second.isdecimal():
                break
        return None

    def _listed_cells(self, line: str) -> Placement:
        """[NN, dog]: .0006 (from CD), v(1, 2) = 3, v_2(NN) = .0006, or NN/dog: .0006."""
        found = [
            (match, cell)
            for match in _CELL.finditer(line)
            if not _REFERENCE.search(line, max(0, match.start() - 10), match.start())
            and (cell := self._cell(*match.groups()))
        ]
        if not found and (timed := _TIMED_CELL.match(line)) and (cell := self._cell(timed[2], timed[1])):
            found = [(timed, cell)]
        if not found and (bare := _BARE_CELL.match(line)) and (cell := self._cell(*bare.groups())):
            found = [(bare, cell)]
        ends = [match.start() for match, _ in found[1:]] + [len(line)]
        return [(cell, self._entry(line[match.end() : end])) for (match, cell), end in zip(found, ends, strict=False)]

    def _column_of_cells(self, line: str, column: int | None) -> tuple[int, Placement] | None:
        """`dog: NN .0006 (from CD), VB .0003`, also with the word on a line of its own, and `End: 3e-6`."""
        if not self.pointers and self.rows.labels[0] != self.columns.labels[0]:
            return None
        heading = re.match(
            r" *(?:(?:column|word|t ?=) ?\d*[ ,:(]*)?[\"']?([^\s:\"')]+)[\"')]* *(:|=|$| (?=[\d.]))", line, re.I
        )
        columns = self.columns.named(heading[1]) if heading else []
        if heading and len(columns) == 1:
            rest, rows = line[heading.end() :], self.rows.named(heading[1])
            if rows and _FIGURE.match(rest.strip()):
                at_edge = columns[0] in (0, self.columns.size - 1) and (heading[2] != " " or len(cells_of(rest)) == 1)
                single = at_edge and sum(bool(_FIGURE.match(cell)) for cell in cells_of(rest)) == 1
                return (columns[0], [((rows[0], columns[0]), self._entry(rest))]) if single or "=" in rest else None
            column, line = columns[0], rest
        if column is None:
            return None
        placed = []
        for part in split_outside_brackets(line, re.compile(r"[,;] (?=[^\W\d]\S* ?[:= ] ?(?:[\d.(]|max|min))")):
            cell = re.match(r" *(\S+?)(?: ?[:=] ?| )(?= *(?:[\d.(]|max|min|[Pp]\())", part)
            rows = self.rows.named(cell[1]) if cell else []
            if cell and len(rows) == 1 and ("=" in part or len(cells_of(part[cell.end() :])) == 1):
                placed.append(((rows[0], column), self._entry(part[cell.end() :])))
            elif part.strip():
                return None
        return column, placed

    def _entry(self, text: str) -> Entry:
        text, pointer = text.replace("<br>", " ").strip(" ,;"), None
        if self.pointers and not text.replace(".", "").isdecimal():
            for match in _POINTER.finditer(text):
                first, second, named, bracketed, last = match.groups()
                cell = self._cell(first, second) if first else None
                rows = (
                    [cell[0]]
                    if cell
                    else self.rows.indexes(named)
                    if named
                    else self.rows.named(bracketed or last or "")
                )
                if rows and (named or first or any(map(str.isalpha, bracketed or last))):
                    text, pointer = text[: match.start()] + text[match.end() :], rows[0]
                    break
        text = _ARROWS.sub("", text.strip()).strip(" ,;/")
        return Entry("" if text.lower() in _EMPTY else text, pointer)

    def _is_header(self, cells: Sequence[str]) -> bool:
        if len(cells) < 2 or any(_FIGURE.match(cell) for cell in cells):
            return False
        filled = [cell for cell in cells if cell]
        axes = (
            [self.columns]
            if self.pointers and self.rows.named(cells[0]) and len(filled) < self.rows.size - 2
            else [self.columns, self.rows]
        )
        inner = [sum(any(at > 0 for at in axis.named(cell)) for cell in filled) for axis in axes]
        return any(
            named >= max(1, len(filled) - 2, min(axis.size - 2, 2)) and self._distinct(filled, axis)
            for named, axis in zip(inner, axes, strict=True)
        )

    @staticmethod
    def _distinct(cells: Sequence[str], axis: Axis) -> bool:
        return all(
            cells.count(cell) <= len(axis.named(cell)) or not cell.isalpha() for cell in cells if axis.named(cell)
        )

    @staticmethod
    def _is_row(cells: Sequence[str], barred: bool) -> bool:
        if len(cells) < 2:
            return False
        body = cells[1:]
        return barred or (
            all(_FIGURE.match(cell) or cell.lower() in _EMPTY for cell in body)
            and (len(body) > 1 or "=" not in body[0])
        )

    def _placements(self, table: list[list[str]]) -> Iterator[Placement]:
        for header, labels, body in self._layouts(table):
            for transposed in (False, True):
                down, across = (self.columns, self.rows) if transposed else (self.rows, self.columns)
                for rows, columns in product(down.alignments(labels), across.alignments(header)):
                    yield [
                        ((column, row) if transposed else (row, column), entry)
                        for row, entries in zip(rows, body, strict=True)
                        for column, entry in zip(columns, entries, strict=True)
                    ]

    def _layouts(self, table: list[list[str]]) -> Iterator[tuple[list[str], list[str], list[list[Entry]]]]:
        """Column labels, row labels and entries. Labels that are numbers look like entries, so both are tried."""
        for headed in (
            (True,)
            if self._is_header(table[0])
            or (not any(map(_FIGURE.match, table[0])) and any(cell.isalpha() for cell in table[0][1:]))
            else (False, True)
        ):
            rows = table[headed:]
            width = max(map(len, rows))
            worded = any(row[0].lower() not in _EMPTY and not _FIGURE.match(row[0]) for row in rows)
            for labelled in (True,) if worded else (False, True):
                # The row for the empty string often has no label.
                filled = [
                    [""] * (labelled and len(row) == width - 1 and bool(_FIGURE.match(row[0]))) + row for row in rows
                ]
                if any(len(row) != width for row in filled) or width == labelled:
                    continue
                count = width - labelled
                given = table[0] if headed else []
                # Headers line up from the right, or leave out the end column as well.
                for header in dict.fromkeys(
                    tuple(([""] * count + each)[-count:])
                    for each in (given, [*given, ""] if len(given) < count else given)
                ):
                    labels = [row[0] if labelled else "" for row in filled]
                    yield list(header), labels, [[self._entry(cell) for cell in row[labelled:]] for row in filled]
