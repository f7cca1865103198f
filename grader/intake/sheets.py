"""A Markdown answer sheet: the text under each heading, as typed."""

import re
from bisect import bisect
from collections import Counter
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from grader.exam import Exam, Part, plain_id
from grader.files import FileError
from grader.intake.submission import Section

MOST_HEADINGS = 5000

_HEADING = re.compile(r"^[ \t\xa0]{0,8}(?:\\?#){1,6}(?!#)(.{0,300})$", re.MULTILINE)
_FENCE = re.compile(r"^ {0,3}(?:```|~~~)[^`\n]*$", re.MULTILINE)
_LABEL = re.compile(
    r"^ {0,3}[*_]{0,2}((?:[A-Za-z]{1,8} ?)?\d[\w.()]{0,12}?(?: ?\(?[a-z]{1,4}\)?){0,2}?)[*_]{0,2}"
    r"(?:([.:)])[*_]{0,2}(?= |$)|(\n[-=]{3,} *$)| *$)",
    re.MULTILINE,
)
_LIKE_AN_ID = re.compile(r"(?:[A-Za-z]+ ?)?\d[\w.()]*(?: \(?[a-z]{1,4}\)?){0,2}:?")
_POINTS = re.compile(r"[(\[]? ?[\d.,/]+ ?(?:points?|pts?|p|marks?)\b\.?[)\]]?|\(\d+ ?%\)", re.IGNORECASE)


class _Heading(NamedTuple):
    """`rest` is what follows the id on the heading's line. Level 0 is a label with no #."""

    start: int
    end: int
    level: int
    title: str
    item: str | None
    rest: str = ""


class SheetReader:
    def __init__(self, exam: Exam) -> None:
        self.ids = {plain_id(item): item for item in exam.items}
        parts = [exam.body, *(member for member, _ in exam.body.walk() if isinstance(member, Part))]
        self.titles = {plain_id(part.title) for part in parts}
        self.identify = lru_cache(MOST_HEADINGS)(self._identify)

    def _identify(self, title: str) -> tuple[str | None, str]:
        """The item that a heading names, and the rest of the heading."""
        ends = [len(title), *(match.start() for match in re.finditer(r"[\s:=]+", title[:60]))]
        for end in sorted(ends, reverse=True):
            if item := self.ids.get(plain_id(title[:end])):
                return item, _POINTS.sub("", title[end:]).strip()
        return None, ""

    def sections(self, text: str) -> list[Section]:
        text = _without_comments(text)
        headings = self._headings(text)
        first = headings[0].start if headings else len(text)
        sections = [Section("", None, text[:first].strip())]
        for heading, following in zip(headings, [*headings[1:], None], strict=False):
            body = text[heading.end : following.start if following else None]
            body = re.sub(r"\n\s*\n[-_*]{3,}$", "", body.rstrip()).lstrip("\n") if body.strip(" \t\n-") else ""
            # `## 3a: 29` has its answer on the heading's line; `## 3a Costs` has only a title.
            if (
                re.search(r"\d", heading.rest)
                and (heading.rest[0] in ":=" or not body)
                or (heading.rest[:1] == ":" and not body)
            ):
                body = f"{heading.rest.lstrip(':= ')}\n{body}".strip()
            is_title = heading.item is None and (
                plain_id(heading.title) in self.titles
                or (heading is headings[0] and not _LIKE_AN_ID.fullmatch(heading.title))
            )
            sections.append(
                Section("" if is_title else heading.title, heading.item, body if "\n" in body else body.strip())
            )
        return sections

    def _headings(self, text: str) -> list[_Heading]:
        marked = self._marked_headings(text)
        exact = [each for each in marked if each.item and not each.rest] or [each for each in marked if each.item]
        level = Counter(each.level for each in exact).most_common(1)[0][0] if exact else 0
        fences = [match.start() for match in _FENCE.finditer(text)]
        outside = [each for each in marked if bisect(fences, each.start) % 2 == 0]
        # At another level, a # line is part of an answer: a subheading, a comment in code, a row of a chart.
        kept = [
            each
            for each in outside
            if each.level == level
            or (each.item and not each.rest)
            or (
                not each.item
                and each.level < level
                and (each.start == marked[0].start or each.level > 1 or re.match(r"(?i)part\b", each.title))
            )
            or (
                not each.item
                and (plain_id(each.title) in self.titles or (_LIKE_AN_ID.fullmatch(each.title) and each.level > 1))
            )
        ]
        # An item with no heading so far may have one behind an unclosed fence, at an odd level, or without a #.
        named = {each.item for each in kept}
        found = {
            each.item: each
            for each in reversed(marked)
            if each.item not in named and each.item and (each.level == level or not each.item.isdecimal())
        }
        kept += found.values()
        if len({*named, *found} - {None}) < len(self.ids):
            kept += [
                each for each in self._labels(text, bare=not exact) if each.item not in named and each.item not in found
            ]
        return sorted(kept)

    def _marked_headings(self, text: str) -> list[_Heading]:
        headings: list[_Heading] = []
        above: list[_Heading] = []
        for match in _limited(_HEADING, text):
            level, title = match[0][: match.start(1) - match.start()].count("#"), match[1].strip(" \t\xa0#*`")
            above = [each for each in above if each.level < level]
            item, rest = self.identify(title)
            # `## 1a` with `### i` under it.
            for count in range(1, len(above) + 1):
                if not item and not above[-count].item:
                    item = self.ids.get(plain_id(" ".join([*(each.title for each in above[-count:]), title])))
            headings.append(_Heading(match.start(), match.end(), level, title, item, rest))
            above.append(headings[-1])
        return headings

    def _labels(self, text: str, bare: bool) -> list[_Heading]:
        """`3a: 29`, `**3a**`. A plain number is an id only on a sheet with no headings, and with a mark after it."""
        labels = []
        for match in islice(_LABEL.finditer(text), MOST_HEADINGS):
            item = self.ids.get(plain_id(match[1]))
            numeric = not any(map(str.isalpha, match[1]))
            if item and (not numeric or (bare and (match[2] or match[3] or "*" in match[0]))):
                labels.append(_Heading(match.start(), match.end(), 0, match[1], item))
        return labels


def _limited(pattern: re.Pattern[str], text: str) -> list[re.Match[str]]:
    matches = list(islice(pattern.finditer(text), MOST_HEADINGS + 1))
    if len(matches) > MOST_HEADINGS:
        raise FileError(f"it has more than {MOST_HEADINGS:,} headings")
    return matches


def _without_comments(text: str) -> str:
    """A comment that is never closed stays as text, and swallows no answers."""
    first, *rest = text.split("<!--")
    return first + "".join(part.partition("-->")[2] if "-->" in part else "<!--" + part for part in rest)
