"""Marks exams and assignments from YAML specs and reference solvers."""

import importlib
from typing import TYPE_CHECKING

from grader.comparing import compare
from grader.errors import GraderError, SpecError
from grader.kinds.rules import Range, Rules

if TYPE_CHECKING:
    from grader.api import as_json, check, grade, key, load_exam, sheet

__all__ = [
    "GraderError",
    "Range",
    "Rules",
    "SpecError",
    "as_json",
    "check",
    "compare",
    "grade",
    "key",
    "load_exam",
    "sheet",
]


def __getattr__(name: str) -> object:
    """A program that only compares answers does not pay for importing the rest."""
    if name in __all__:
        return getattr(importlib.import_module("grader.api"), name)
    raise AttributeError(f"module 'grader' has no attribute '{name}'")
