"""Writes solvers.md from the solvers' signatures and docstrings."""

import inspect
from itertools import groupby
from pathlib import Path
from typing import Literal, get_args, get_origin

from reference.catalogue import generators, solvers, summary

INTRODUCTION = """# Solvers

Name one under `solver`, and give its parameters under `given` or as [shared data](exams.md#data). Parameters in bold
are required; of several choices, the default comes first. `docs/catalogue.py` writes this page from the code.
"""

SHAPES = {
    "Mapping[str, collections.abc.Mapping": "a table",
    "Mapping": "a mapping",
    "Sequence[collections.abc.Sequence": "a list of lists",
    "Sequence": "a list",
}


def described(parameter):
    literals = [each for each in (parameter.annotation, *get_args(parameter.annotation)) if get_origin(each) is Literal]
    default = parameter.default
    shape = next((f" as {name}" for sign, name in SHAPES.items() if sign in str(parameter.annotation)), "")
    if default is parameter.empty:
        return f"**`{parameter.name}`**{shape}"
    if literals:
        choices = ["unset"] * (default is None) + sorted(get_args(literals[0]), key=lambda choice: choice != default)
        return f"`{parameter.name}` ({', '.join(choices)})"
    shown = " ".join(f"`{each}`" for each in default) if isinstance(default, tuple) else str(default).lower()
    return f"`{parameter.name}`{shape}" + ("" if default in (None, ()) else f" ({shown})")


def catalogue():
    blocks = [INTRODUCTION]
    by_topic = sorted(solvers().values(), key=lambda each: (each.__module__, each.__code__.co_firstlineno))
    for topic, members in groupby(by_topic, inspect.getmodule):
        blocks.append(f"## {inspect.getdoc(topic).splitlines()[0].partition(':')[0].removesuffix('.')}\n")
        for solver in members:
            parameters = ", ".join(map(described, inspect.signature(solver).parameters.values()))
            blocks.append(f"### `{solver.__name__}`\n\n{inspect.getdoc(solver)}\n\nParameters: {parameters}.\n")
    blocks.append("## Generators\n\nFor the random cases of a [program](programs.md).\n\n| Name | Gives |\n|---|---|")
    blocks += [f"| `{name}` | {summary(generator)} |" for name, generator in generators().items()]
    return "\n".join(blocks) + "\n"


if __name__ == "__main__":
    Path(__file__).with_name("solvers.md").write_text(catalogue(), encoding="utf-8")
