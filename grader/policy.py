"""From marks to totals: parts add up, and of several options the best one counts."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial
from typing import NamedTuple

from grader.errors import GraderError
from grader.exam import Exam, Item, Part
from grader.intake.submission import Submission
from grader.kinds.judgement import total
from grader.marking import Mark, job_for, mark_answer
from grader.sandbox.jobs import Job, Runner

REMEMBERED_ANSWERS = 50_000


class Total(NamedTuple):
    points: Fraction
    pending: Fraction


@dataclass(frozen=True)
class Result:
    """One student's marks. `set_aside` has the items of options that cannot count."""

    exam: Exam
    submission: Submission
    marks: Mapping[str, Mark]
    totals: Mapping[Part, Total]
    set_aside: frozenset[str]

    @property
    def id(self) -> str:
        return self.submission.id

    @property
    def points(self) -> Fraction:
        return self.totals[self.exam.body].points

    @property
    def pending(self) -> Fraction:
        return self.totals[self.exam.body].pending

    @property
    def max_points(self) -> Fraction:
        return self.exam.points

    @property
    def waiting(self) -> list[Mark]:
        return [mark for item, mark in self.marks.items() if mark.status == "review" and item not in self.set_aside]


class Marker:
    """Marks the submissions of one exam. Students who typed the same answer share one Mark."""

    def __init__(self, exam: Exam, run: Runner) -> None:
        self.exam = exam
        self._mark = lru_cache(REMEMBERED_ANSWERS)(partial(mark_answer, run=run))

    def jobs(self, submission: Submission) -> Iterator[Job]:
        items, answers = self.exam.items, submission.answers
        for id_, text in answers.items():
            if items[id_].program and id_ not in submission.doubts:
                earlier = {items[each]: answers.get(each, "") for each in items[id_].follows}
                try:
                    job = job_for(items[id_], text, earlier)
                except GraderError:
                    raise
                except Exception:  # Marking this answer meets the same fault, and tells the staff.
                    continue
                if job:
                    yield job

    def result(self, submission: Submission) -> Result:
        answers, doubts = submission.answers, submission.doubts
        marks: dict[str, Mark] = {}
        for id_, item in self.exam.items.items():
            earlier = tuple(map(marks.__getitem__, item.follows))
            marks[id_] = self._mark(item, answers.get(id_, ""), doubts.get(id_), earlier)
        totals: dict[Part, Total] = {}
        set_aside: set[str] = set()

        def add_up(member: Part | Item) -> Total:
            if isinstance(member, Item):
                return Total(marks[member.id].points, marks[member.id].pending)
            within = [add_up(each) for each in member.members]
            if not member.choose_one:
                totals[member] = Total(*map(total, zip(*within, strict=True)))
                return totals[member]
            begun = [any(marks[item].status != "blank" for item in _items(option)) for option in member.members]
            chosen = max(range(len(within)), key=lambda at: (*within[at], begun[at]))
            earned, reachable = within[chosen].points, [each.points + each.pending for each in within]
            for at, option in enumerate(member.members):
                if at != chosen and reachable[at] <= earned:
                    set_aside.update(_items(option))
            totals[member] = Total(earned, max(reachable) - earned)
            return totals[member]

        add_up(self.exam.body)
        return Result(self.exam, submission, marks, totals, frozenset(set_aside))


def _items(member: Part | Item) -> list[str]:
    return [member.id] if isinstance(member, Item) else [each.id for each, _ in member.walk() if isinstance(each, Item)]


def shown(points: Fraction) -> int | float:
    """Points are exact until they are written out. Then, everywhere, they are rounded half up to two decimals."""
    hundredths = (200 * points.numerator + points.denominator) // (2 * points.denominator)
    return hundredths // 100 if hundredths % 100 == 0 else hundredths / 100
