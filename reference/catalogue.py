"""Finds the solvers: the public functions of this package that return a Solution."""

import importlib
import inspect
import pkgutil
from collections.abc import Callable, Mapping
from functools import cache
from typing import TypeAlias, get_origin

import reference
from reference.solution import Solution

Solver: TypeAlias = Callable[..., Solution[object]]


@cache
def solvers() -> Mapping[str, Solver]:
    found = {}
    for topic in pkgutil.iter_modules(reference.__path__):
        for name, member in vars(importlib.import_module(f"reference.{topic.name}")).items():
            if inspect.isfunction(member) and get_origin(member.__annotations__.get("return")) is Solution:
                found[name] = member
    return {name: found[name] for name in sorted(found) if not name.startswith("_")}


def summary(solver: Solver) -> str:
    return (inspect.getdoc(solver) or "").partition("\n")[0]
