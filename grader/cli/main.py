"""The `grader` command."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from grader.errors import GraderError, UsageError

_EXAM = "a YAML file, or the id of an exam in the bank, such as liu-2019"


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    options = _parser().parse_args(arguments)
    from grader.cli import commands  # After parsing, so that --help and a wrong call answer at once.

    try:
        sys.stdout.write(getattr(commands, options.command)(options))
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (GraderError, OSError) as error:
        print(error, file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return 1
    return 0


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError("give a whole number above 0")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="grader", description="Marks exams from YAML specs and reference solvers.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, exam: bool = True) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        if exam:
            added.add_argument("exam", metavar="EXAM", help=_EXAM)
        return added

    grade = command("grade", "Mark a class and write its reports.")
    grade.add_argument(
        "submissions", metavar="SUBMISSIONS", type=Path, help="a folder with a sheet or a folder for each student"
    )
    grade.add_argument("--out", metavar="DIR", type=Path, help="where the reports go (default: reports/<exam id>)")
    grade.add_argument("--workers", metavar="N", type=_positive, help="programs to run at once (default: one a core)")
    grade.add_argument("--scheduler", metavar="ADDRESS", help="run programs on this Dask cluster")
    check = command("check", "Mark one sheet, as a self-test.")
    check.add_argument("sheet", metavar="SHEET", type=Path, help="a filled answer sheet")
    check.add_argument("--json", action="store_true", help="print the student's object, as in results.json")
    for each in (grade, check):
        each.add_argument("--unconfined", action="store_true", help="run programs with no sandbox, and all your rights")
        each.add_argument(
            "--solutions",
            action=argparse.BooleanOptionalAction,
            help="show students the key (default: as the exam says)",
        )
    key = command("key", "Print the answer key with worked steps.")
    key.add_argument(
        "--format", choices=["text", "json", "sheet", "html"], help="default: by the ending of --out, or text"
    )
    sheet = command("sheet", "Print a blank answer sheet.")
    for each in (key, sheet):
        each.add_argument("--out", metavar="FILE", type=Path, help="write to this file")
    solvers = command("solvers", "List the solvers.", exam=False)
    solvers.add_argument("--json", action="store_true", help="with each solver's description and parameters")
    return parser
