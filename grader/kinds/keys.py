"""Chooses the kind of answer by the type of a solution's value."""

import importlib
import pkgutil
from functools import cache

import grader.kinds
from grader.errors import SpecError
from grader.kinds.judgement import Key
from grader.kinds.rules import Rules
from grader.kinds.verdict import SimpleKey
from reference.solution import Solution

# Looked at first, so that comparing one value does not import every kind.
_COMMONEST = ("value", "text")


def key_for(solution: Solution[object], rules: Rules) -> Key:
    value_type: type = type(solution.value)
    return _kind_of(value_type)(solution, rules)


def simple_key_for(solution: Solution[object], rules: Rules) -> SimpleKey:
    if not isinstance(key := key_for(solution, rules), SimpleKey):
        raise SpecError(f"a {type(solution.value).__name__} cannot be a part of a list, a set or named values")
    return key


@cache
def _kind_of(value_type: type) -> type[Key]:
    """The Key in this package that `marks` such values."""
    for name in (*_COMMONEST, *(module.name for module in pkgutil.iter_modules(grader.kinds.__path__))):
        for member in vars(importlib.import_module(f"grader.kinds.{name}")).values():
            if isinstance(member, type) and issubclass(member, Key) and value_type in member.marks:
                return member
    raise SpecError(f"no kind of answer can mark a {value_type.__name__}")
