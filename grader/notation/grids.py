"""Tables of text: Markdown, LaTeX, nested lists, or bare rows."""

import re

from grader.notation.lists import split_outside_brackets

_RULE = re.compile(r"[\s|:+=─┼-]*[-=─]{2}[\s|:+=─┼-]*|[\s|:]*(?:-:?\s*\|[\s:]*)+-?[\s:|]*")
_NEXT_ROW = re.compile(r"\] *,? *\[(?=[ \d.])| / |; *(?=\S+[ ,]+\S)")
_BARS = re.compile(r"[|&\t]")
_SPACES = re.compile(r" +")
_COMMAS = re.compile(r" *[,;] *")
_SPACED_OPERATOR = re.compile(r"(?<=[\d)]) ?([*=≈+]|x(?= ?10\^)) ?(?=[\d.(])")
_ATTACHED = re.compile(r"\((?![\d.]+\))|from$|via$|<-|[↖↑↗↙↘↓]")


def is_rule(line: str) -> bool:
    return bool(_RULE.fullmatch(line))


def unfolded(line: str) -> list[str]:
    """The rows of a table that is written on one line: [[0, 1], [1, 0]] or 0 1 / 1 0."""
    rows = _NEXT_ROW.split(line)
    if len(rows) > 1 and all(len(cells_of(row)) > 1 and not re.search(r"[*:]|=(?! *\[)", row) for row in rows):
        return [re.sub(r"^\w+ *= *", "", row) for row in rows]
    return [line]


def cells_of(line: str) -> list[str]:
    if len(cells := split_outside_brackets(line.strip(" "), _BARS)) > 1:
        outer = line.lstrip().startswith("|")
        cells = cells[outer : len(cells) - (line.rstrip().endswith("|"))]
        if outer or "\t" in line or "&" in line or all(len(cell.split()) < 2 for cell in cells):
            return [cell.strip() for cell in cells]
        line = " ".join(cells)
    line = _SPACED_OPERATOR.sub(r"\1", line.strip(" ,;"))
    if re.match(r"(?:\S{1,12} +)?[\[({]+ *[-\d.][^\])}]*[\])}]+$", line):
        line = re.sub(r"[\[\](){}]", " ", line).strip()
    by_commas = ", " in line or ";" in line or (" " not in line and line.count(",") > 1)
    words = split_outside_brackets(_COMMAS.sub(" ", line) if by_commas and "(" not in line else line, _SPACES)
    cells = []
    for word in words:
        if cells and (_ATTACHED.match(word) or cells[-1].endswith((" from", " via", " <-"))):
            cells[-1] += " " + word.rstrip(",;")
        elif word:
            cells.append(word.rstrip(",;:") or word)
    return cells
