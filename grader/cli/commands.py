"""One function for each command. Each returns what goes to standard output."""

import inspect
import json
import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from grader import api
from grader.cli.progress import progress
from grader.errors import UsageError
from grader.files import write_text
from grader.policy import Result
from grader.render.text import check_text
from reference import catalogue

MOST_WARNINGS = 20

_FORMATS: dict[str, api.KeyFormat] = {".json": "json", ".html": "html", ".htm": "html", ".md": "sheet"}


def grade(options: Namespace) -> str:
    exam = api.load_exam(options.exam)
    out = options.out or Path("reports", exam.id)
    running = {"workers": options.workers, "scheduler": options.scheduler, "unconfined": options.unconfined}
    results = api.grade(exam, options.submissions, out, options.solutions, progress=progress, **running)
    _warn(
        [*_faults(results), *(f"{result.id}: {notice}" for result in results for notice in result.submission.notices)]
    )
    waiting = [mark for result in results for mark in result.waiting]
    in_doubt = sum(mark.in_doubt for mark in waiting)
    return (
        f"Marked {len(results)} student{'s' * (len(results) != 1)} on {exam.id}.\n"
        f"Waiting for a person: {in_doubt} answers in doubt, and {len(waiting) - in_doubt} to mark by rubric.\n"
        f"Open {out / 'index.html'}\n"
    )


def check(options: Namespace) -> str:
    result = api.check(options.exam, options.sheet, unconfined=options.unconfined)
    _warn(_faults([result]))
    if options.json:
        return api.as_json(result, options.solutions)
    return check_text(result, result.exam.reveals(options.solutions))


def key(options: Namespace) -> str:
    by_ending = _FORMATS.get(options.out.suffix.lower(), "text") if options.out else "text"
    return _delivered(api.key(options.exam, options.format or by_ending), options)


def sheet(options: Namespace) -> str:
    if options.out and options.out.exists():
        raise UsageError(f"{options.out} exists, and may hold answers. Remove it, or choose another name.")
    return _delivered(api.sheet(options.exam), options)


def solvers(options: Namespace) -> str:
    found = catalogue.solvers()
    if not options.json:
        width = max(map(len, found))
        return "".join(f"{name:<{width}}  {catalogue.summary(solver)}\n" for name, solver in found.items())
    listed = [
        {
            "name": name,
            "summary": catalogue.summary(solver),
            "description": inspect.getdoc(solver),
            "parameters": list(inspect.signature(solver).parameters),
        }
        for name, solver in found.items()
    ]
    return json.dumps(listed, ensure_ascii=False, indent=2) + "\n"


def _faults(results: Sequence[Result]) -> list[str]:
    return list(dict.fromkeys(mark.fault for result in results for mark in result.marks.values() if mark.fault))


def _warn(warnings: list[str]) -> None:
    if len(warnings) > MOST_WARNINGS:
        warnings[MOST_WARNINGS:] = [f"… and {len(warnings) - MOST_WARNINGS} more, which the staff page lists."]
    for warning in warnings:
        print("".join(filter(str.isprintable, warning)), file=sys.stderr)


def _delivered(text: str, options: Namespace) -> str:
    if not options.out:
        return text
    if options.out.resolve() == Path(options.exam).resolve():
        raise UsageError(f"{options.out} is the exam itself. Choose another name.")
    options.out.parent.mkdir(parents=True, exist_ok=True)
    write_text(options.out, text)
    return f"Wrote {options.out}\n"
