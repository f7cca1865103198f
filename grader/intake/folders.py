"""A folder of sheets, or of one folder for each student."""

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from grader.documents import DocumentError, read_document, unfenced
from grader.errors import UsageError
from grader.exam import Exam
from grader.files import FileError, read_text
from grader.intake.programs import ProgramFiles
from grader.intake.sheets import SheetReader
from grader.intake.submission import Section, Submission, assemble
from grader.kinds.program_task import NOT_CODE
from grader.notation.code import blocks_and_prose

SHEETS = (".md", ".txt", ".markdown")
MAPPINGS = (".yaml", ".yml", ".json")

_CLUTTER = ("thumbs.db", "desktop.ini", "__macosx", "__pycache__")


def files_by_student(folder: Path, skip: Path | None = None) -> dict[str, list[Path]]:
    """`skip` is the folder for the reports, should it lie among the submissions."""
    if folder.is_file() and folder.suffix.lower() in SHEETS + MAPPINGS:
        return {_student(folder): [folder]}
    if not folder.is_dir():
        problem = "is not a folder; put one sheet for each student in a folder" if folder.exists() else "does not exist"
        raise UsageError(f"{folder} {problem}.")
    students: dict[str, list[Path]] = {}
    for entry in sorted(folder.iterdir()):
        if entry.is_dir() and not _is_clutter(entry):
            if not (skip and skip.resolve().is_relative_to(entry.resolve())):
                students.setdefault(entry.name, []).extend(_files_in(entry))
        elif not _is_clutter(entry) and entry.stem.lower() != "readme":
            students.setdefault(_student(entry), []).append(entry)
    if not students:
        raise UsageError(f"{folder} holds no submissions. Each is a file <student id>.md or a folder <student id>.")
    return dict(sorted(students.items()))


def files_of_one(path: Path) -> tuple[str, list[Path]]:
    """The id and the files of the student whose sheet or folder this is."""
    if not path.exists():
        raise UsageError(f"{path} does not exist.")
    return (path.resolve().name, _files_in(path)) if path.is_dir() else (_student(path), [path])


def _files_in(folder: Path) -> list[Path]:
    found = (path for path in sorted(folder.rglob("*")) if path.is_symlink() or not path.is_dir())
    return [path for path in found if not any(map(_is_clutter, [path, *path.relative_to(folder).parents[:-1]]))]


def _student(path: Path) -> str:
    """Some editors save s001.md as s001.md.txt."""
    return Path(path.stem).stem if Path(path.stem).suffix.lower() in SHEETS else path.stem


def _is_clutter(path: Path) -> bool:
    return path.name.startswith((".", "~$")) or path.name.endswith("~") or path.name.lower() in _CLUTTER


class SubmissionReader:
    def __init__(self, exam: Exam) -> None:
        self.exam = exam
        self.sheets = SheetReader(exam)
        self.programs = ProgramFiles(exam)

    def from_files(self, student: str, paths: Sequence[Path]) -> Submission:
        sections: list[Section] = []
        unread, answered = [], Counter[str]()
        code: dict[str, str] = {}
        for path in paths:
            try:
                # A link in a student's folder could lead to the exam file, and put the key on their page.
                if path.is_symlink() and student in path.parent.parts:
                    raise FileError("it is a link")
                if self.programs.may_hold(path.name) and path.name not in code:
                    code[path.name] = read_text(path)
                    continue
                found = self.sections_in(path)
                if len(paths) > 1 and not any(section.item for section in found):
                    raise FileError("it names no item")
                sections += found
                answered.update({each.item for each in found if each.item and each.text})
            except FileError as error:
                unread.append(f"The file {path.name} was not read: {error}.")
        programs, used = self.programs.answers(code)
        unread += [
            f"The file {name} was not read: it is not clear which item it answers." for name in code if name not in used
        ]
        submission = assemble(student, self.exam, _with_programs(sections, programs), unread)
        if any(answered[item] > 1 for item in submission.doubts):
            # Two versions of a sheet, or a folder of several students: the answers must not be pooled.
            notice = f"Several sheets answer the same items: {', '.join(path.name for path in paths)}."
            doubts = dict.fromkeys(answered, notice) | dict(submission.doubts)
            return replace(submission, doubts=doubts, notices=[notice, *unread])
        return submission

    def from_answers(self, student: str, answers: Mapping[str, object]) -> Submission:
        return assemble(student, self.exam, [self._section(*pair) for pair in answers.items()])

    def sections_in(self, path: Path) -> list[Section]:
        suffix = path.suffix.lower()
        if suffix in SHEETS:
            return self.sheets.sections(read_text(path))
        if suffix not in MAPPINGS:
            raise FileError("it is not an answer sheet")
        try:
            pairs = _json_answers(read_text(path)) if suffix == ".json" else _yaml_answers(read_text(path))
        except (DocumentError, json.JSONDecodeError) as error:
            line = error.line if isinstance(error, DocumentError) else error.lineno
            raise FileError(f"line {line} is not valid {suffix[1:].upper()}") from None
        except RecursionError:
            raise FileError("it is nested too deeply") from None
        return [self._section(*pair) for pair in pairs]

    def _section(self, heading: object, answer: object) -> Section:
        item, rest = self.sheets.identify(str(heading))
        return Section(str(heading), None if rest else item, _as_text(answer).strip("\n").rstrip())


def _with_programs(sections: list[Section], programs: Mapping[str, str]) -> list[Section]:
    """An item's files join its report on the sheet. Code in both places stays two answers, for a person."""
    waiting, joined = dict(programs), []
    for section in sections:
        files = waiting.get(section.item or "")
        if section.item and files and (files.startswith("```output") or not _has_code(section.text)):
            section = section._replace(text=f"{section.text}\n\n{waiting.pop(section.item)}".strip())
        joined.append(section)
    return joined + [Section(item, item, text) for item, text in waiting.items()]


def _has_code(text: str) -> bool:
    blocks, _ = blocks_and_prose(text)
    return any(each.language not in NOT_CODE and (each.language or re.search(r"\w\(", each.text)) for each in blocks)


class _Pairs(list[tuple[str, object]]):
    """A JSON object, with its repeated keys."""


def _json_answers(text: str) -> list[tuple[str, object]]:
    value = json.loads(unfenced(text), object_pairs_hook=_Pairs, parse_int=str, parse_float=str, parse_constant=str)
    if not isinstance(value, _Pairs):
        raise FileError("it is not a mapping from item ids to answers")
    return [(heading, _as_text(answer)) for heading, answer in value]


def _yaml_answers(text: str) -> list[tuple[str, object]]:
    document = read_document(text)
    if document.value and not isinstance(document.value, dict):
        raise FileError("it is not a mapping from item ids to answers")
    return [
        *document.typed.items(),
        *((str(place[0]), typed) for place, _, typed in document.repeats if len(place) == 1),
    ]


def _as_text(answer: object) -> str:
    if isinstance(answer, _Pairs | Mapping):
        return "\n".join(
            f"{name}: {_as_text(each)}" for name, each in (answer if isinstance(answer, _Pairs) else answer.items())
        )
    if isinstance(answer, list | tuple):
        parts = [_as_text(each) for each in answer]
        return ("\n" if any(" " in part for part in parts) else ", ").join(parts)
    return "" if answer is None else str(answer).lower() if isinstance(answer, bool) else str(answer)
