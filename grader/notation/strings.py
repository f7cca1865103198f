"""Values that are labelled with a string of words: p(a a) = 0.24, "aa": 0.24, or a row of a table."""

import re
from collections.abc import Sequence

from grader.errors import UnreadableError

MOST_LABELS = 100
LONGEST_VALUES = 10_000

_BEFORE = r"(?:(?:\*|<s>)[ ,]*)*"
_AFTER = r"(?:[ ,]*(?:STOP|</s>))?"
_LINK = re.compile(r" ?(?:[:=|&]|->|is\b|gets\b|has\b(?: probability\b)?)? ?")
_TRAILING = re.compile(r"(?:[ ,;|&]|\band\b|\.(?= |$))*$")


class StringLabels:
    def __init__(self, strings: Sequence[str]) -> None:
        self.strings = sorted(strings, key=len, reverse=True)
        run_together = len({each.replace(" ", "") for each in strings}) == len(strings)
        gap = "[ ,]*" if run_together else "[ ,]+"
        spelt = [self._spellings(each.split(), gap) for each in self.strings]
        self.patterns = [re.compile(each, 0 if self._case_matters() else re.I) for each in spelt]
        string = rf"{_BEFORE}(?:{'|'.join(spelt)}){_AFTER}"
        self.label = re.compile(
            rf"(?<![\w|])(?:[pP]r?|q) ?[(\[] ?[\"']?(?P<inside>{string})[\"']? ?[)\]]"
            rf"|(?:^ ?(?:[-*|] |\d\. )?|(?<=[,;] )|(?<=and )|(?<=of )|(?<=: ))[\"']?(?P<bare>{string})[\"']?"
            r"(?= ?(?:[:=|&]|->)| (?:is|gets|has)\b| \.?\d)",
            re.MULTILINE | (0 if self._case_matters() else re.I),
        )

    def _case_matters(self) -> bool:
        return len({each.lower() for each in self.strings}) < len(self.strings)

    @staticmethod
    def _spellings(words: Sequence[str], gap: str) -> str:
        power = rf"|{re.escape(words[0])}\^[({{]?{len(words)}[)}}]?" if len(set(words)) == 1 else ""
        return f"(?:{gap.join(map(re.escape, words))}{power})"

    def read(self, text: str) -> tuple[dict[str, list[str]], str]:
        """Each string's texts, and what belongs to no string. A value ends with its line, unless the next goes on."""
        text = re.sub(r"\n+(?= ?=)|(?<=[=:])\n+(?= ?[\d.(])", " ", text)
        found = list(self.label.finditer(text))
        if len(found) > MOST_LABELS or (found and len(text) > LONGEST_VALUES):
            raise UnreadableError(f"it has more than {MOST_LABELS} values or {LONGEST_VALUES:,} characters")
        texts: dict[str, list[str]] = {}
        rest, waiting = [text[: found[0].start()] if found else text], []
        for match, following in zip(found, [*found[1:], None], strict=False):
            waiting.append(self._string(match["inside"] or match["bare"]))
            value, _, below = text[match.end() : following.start() if following else None].partition("\n")
            rest.append(below)
            if following and not below and value.strip() in ("=", ",", "and", ", and"):
                continue
            value = _LINK.sub("", value, count=1)
            if value := value[:-40] + _TRAILING.sub("", value[-40:]):
                # Several labels share one value, or have a list of them.
                listed = re.split(r",? and |, ", value)
                for at, string in enumerate(waiting):
                    texts.setdefault(string, []).append(listed[at] if len(listed) == len(waiting) else value)
            waiting = []
        return texts, "\n".join(rest)

    def _string(self, label: str) -> str:
        whole = (re.fullmatch(f"{_BEFORE}{each.pattern}{_AFTER}", label, each.flags) for each in self.patterns)
        return next(string for string, match in zip(self.strings, whole, strict=True) if match)
