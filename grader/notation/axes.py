"""Matches the labels that a student gave a chart's rows or columns, if any, with the chart's own."""

from collections.abc import Sequence

_FIRST = {
    "<s>",
    "bos",
    "<bos>",
    "start",
    "<start>",
    "ε",
    "ϵ",
    "eps",
    "epsilon",
    "#",
    "∅",
    "λ",
    '""',
    "''",
    "_",
    "-",
    "*",
}
_LAST = {"</s>", "<s/>", "<\\s>", "eos", "<eos>", "stop", "<stop>", "end", "<end>", "<e>", "final"}


class Axis:
    def __init__(self, labels: Sequence[str]) -> None:
        self.labels = labels
        self.size = len(labels)
        self.places: dict[str, list[int]] = {}
        for index, label in enumerate(labels):
            self.places.setdefault(label.lower(), []).append(index)
        for aliases, index in ((_FIRST, 0), (_LAST, self.size - 1)):
            if labels[index].lower() in aliases:
                self.places = {alias: [index] for alias in aliases} | self.places

    def named(self, label: str) -> list[int]:
        return self.places.get(label.strip().lower(), [])

    def indexes(self, label: str) -> list[int]:
        """By name, or by number from 0. A word that comes twice has two."""
        label = label.strip()
        numbered = [int(label)] if label.isdecimal() and len(label) < 5 and int(label) < self.size else []
        return self.named(label) or numbered

    def alignments(self, labels: Sequence[str]) -> list[list[int]]:
        """Where these rows or columns may lie. The first and the last of the axis may be left out; an empty label fits anywhere."""
        places = [self.indexes(label) if label else None for label in labels]
        count, spare = len(labels), self.size - len(labels)
        windows = [list(range(offset, offset + count)) for offset in (0, 1) if offset <= spare]
        edges = (0, self.size - 1)
        found = [
            window
            for window in [*windows, *(window[::-1] for window in windows)]
            if all(
                place is None or at in place or (at in edges and self._is_loose(place))
                for at, place in zip(window, places, strict=True)
            )
        ]
        named = [place[0] for place in places if place and len(place) == 1]
        if len(set(named)) == count and named not in found:
            found.insert(0, named)
        return found

    def _is_loose(self, place: list[int]) -> bool:
        """At an edge, any symbol will do for the start or the end, the other edge's included."""
        return all(index in (0, self.size - 1) and self.labels[index].lower() in _FIRST | _LAST for index in place)
