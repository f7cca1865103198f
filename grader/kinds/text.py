"""A word, a symbol or a yes or no. The key is plain text, never a pattern."""

import difflib
import re
import unicodedata

from grader.kinds.rules import Rules
from grader.kinds.verdict import SimpleKey, Verdict
from grader.notation import wording
from reference.solution import Solution

LONGEST_TEXT = 1000

_QUOTED = re.compile(r"(\*\*|[`\"'“‘])(.+)(?:\1|[”’])")
_TRUTH = {
    **dict.fromkeys(["yes", "y", "true", "t", "ja"], True),
    **dict.fromkeys(["no", "n", "false", "f", "nej"], False),
}


class TextKey(SimpleKey):
    marks = (str,)

    def notation(self) -> str:
        return "A word or a short phrase, with nothing around it."

    def __init__(self, solution: Solution[str], rules: Rules) -> None:
        self.text = solution.value
        self.solution, self.rules = solution, rules
        self.expected = self._folded(solution.value)

    def _folded(self, text: str) -> str:
        text = " ".join(unicodedata.normalize("NFC", text).split())
        return text if self.rules.case_sensitive else text.casefold()

    def judge(self, text: str) -> Verdict:
        if len(text) > LONGEST_TEXT + len(self.expected):
            return Verdict("review", "unreadable", note="it is far longer than the answer asked for")
        typed = self._folded(text)
        unquoted = match[2] if (match := _QUOTED.fullmatch(typed.removesuffix("."))) else typed
        forms = {
            typed,
            unquoted,
            re.sub(r"\\(?=\W)", "", typed),
            typed.removesuffix(".") if typed[-2:-1].isalnum() else typed,
        }
        if self.expected in forms:
            return Verdict("correct", "exact", text)
        for mistake in self.solution.mistakes:
            if self._folded(mistake.value) in forms:
                return Verdict("wrong", "no", text, mistake)
        among_words = re.search(rf"(?<![^\s(,:\"]){re.escape(self.expected)}(?![^\s),.;?\"])", typed)
        misspelt = len(self.expected) > 4 and difflib.SequenceMatcher(None, self.expected, unquoted).ratio() >= 0.8
        misspelt = misspelt or typed.strip("-") == self.expected.strip("-")
        if among_words or misspelt or len(typed.split()) > len(self.expected.split()) + 1:
            return Verdict(self.rules.doubts.get("unclear", "review"), "text", text)
        return Verdict("wrong", "no", text)

    def model_answer(self) -> str:
        return self.text


class YesNoKey(SimpleKey):
    marks = (bool,)

    def notation(self) -> str:
        return "Begin with yes or no."

    def __init__(self, solution: Solution[bool], rules: Rules) -> None:
        self.solution = solution

    def judge(self, text: str) -> Verdict:
        match = re.match(r"[\W_]*(?:answer\W+)?([a-z]+)[*_`]*(?:$|\s*[.,:;!(\n–—-]| because| since)", text.lower())
        if not match or match[1] not in _TRUTH:
            return Verdict("review", "unreadable", note="it does not begin with yes or no")
        said, rest = _TRUTH[match[1]], text[match.end(1) : LONGEST_TEXT].lower()
        opposite = r"\b(no|false)\b(?! \w)" if said else r"\b(yes|true)\b(?! \w)"
        if wording.HEDGE.search(rest) or re.search(opposite, rest):
            return Verdict("review", "unclear", note="it is hedged")
        reading = "yes" if said else "no"
        if said == self.solution.value:
            return Verdict("correct", "exact", reading)
        return Verdict("wrong", "no", reading, next(iter(self.solution.mistakes), None))

    def model_answer(self) -> str:
        return "yes" if self.solution.value else "no"
