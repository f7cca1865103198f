"""Finds the solvers and the generators: the public functions of this package that return a Solution or Inputs."""

import importlib
import inspect
import pkgutil
from collections.abc import Callable, Mapping
from functools import cache
from random import Random
from typing import Any, TypeAlias, get_origin

import reference
from reference.cases import Inputs
from reference.solution import Solution

Solver: TypeAlias = Callable[..., Solution[object]]


def solvers() -> Mapping[str, Solver]:
    return _returning(Solution)


def generators() -> Mapping[str, Callable[[Random, int], Inputs]]:
    return _returning(Inputs)


@cache
def _returning(result: Any) -> dict[str, Callable[..., Any]]:
    found = {}
    for topic in pkgutil.iter_modules(reference.__path__):
        for name, member in vars(importlib.import_module(f"reference.{topic.name}")).items():
            returned = member.__annotations__.get("return") if inspect.isfunction(member) else None
            if (get_origin(returned) or returned) is result and not name.startswith("_"):
                found[name] = member
    return dict(sorted(found.items()))


def summary(solver: Solver) -> str:
    return (inspect.getdoc(solver) or "").partition("\n")[0]
