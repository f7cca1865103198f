"""What the command line does, as functions. An `exam` is a loaded Exam, the path of its file, or an id in the bank."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypeAlias, get_args

from grader.errors import UsageError, did_you_mean
from grader.exam import Exam
from grader.intake.folders import SubmissionReader, files_by_student, files_of_one
from grader.policy import Marker, Result
from grader.render import data, text
from grader.spec.loading import load_exam

__all__ = ["KeyFormat", "as_json", "check", "grade", "key", "load_exam", "sheet"]

KeyFormat: TypeAlias = Literal["text", "json", "sheet", "html"]
# Passes a stage's work through, and may show how far it has come.
Progress: TypeAlias = Callable[[str, Sequence[Any]], Iterable[Any]]


def check(exam: Exam | str | Path, answers: Mapping[str, object] | str | Path, student: str = "student") -> Result:
    """Marks one student: a mapping from item id to answer, or the path of a sheet or of a student's folder."""
    exam = _loaded(exam)
    reader = SubmissionReader(exam)
    if isinstance(answers, Mapping):
        return Marker(exam).result(reader.from_answers(student, answers))
    return Marker(exam).result(reader.from_files(*files_of_one(Path(answers))))


def grade(
    exam: Exam | str | Path,
    submissions: str | Path,
    out: str | Path | None = None,
    solutions: bool | None = None,
    progress: Progress = lambda stage, work: work,
) -> list[Result]:
    """Marks a folder of submissions and, given `out`, writes the reports there.

    `solutions` says whether students' pages show the key; by default the exam decides.
    """
    exam = _loaded(exam)
    reader, marker = SubmissionReader(exam), Marker(exam)
    students = list(files_by_student(Path(submissions), None if out is None else Path(out)).items())
    results = [marker.result(reader.from_files(student, files)) for student, files in progress("Marking", students)]
    if out is not None:
        from grader.render.reports import write_reports  # The self-test has no need of templates.

        reveal = exam.solutions_open if solutions is None else solutions
        write_reports(exam, results, Path(out), reveal, lambda work: progress("Writing pages", work))
    return results


def as_json(result: Result, solutions: bool | None = None) -> str:
    """One student's object, as in results.json."""
    reveal = result.exam.solutions_open if solutions is None else solutions
    return json.dumps(data.student_object(result, reveal), ensure_ascii=False, indent=2) + "\n"


def key(exam: Exam | str | Path, format: KeyFormat = "text") -> str:
    """The answer key with its worked steps. As a "sheet", it is a filled answer sheet."""
    exam = _loaded(exam)
    match format:
        case "text":
            return text.key_text(exam)
        case "json":
            return data.key_json(exam)
        case "sheet":
            return text.answer_sheet(exam, filled=True)
        case "html":
            from grader.render.pages import key_page

            return key_page(exam)
    raise UsageError(f"There is no format '{format}'. {did_you_mean(format, get_args(KeyFormat))}")


def sheet(exam: Exam | str | Path) -> str:
    """A blank answer sheet."""
    return text.answer_sheet(_loaded(exam))


def _loaded(exam: Exam | str | Path) -> Exam:
    return exam if isinstance(exam, Exam) else load_exam(exam)
