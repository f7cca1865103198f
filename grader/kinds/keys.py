"""Chooses the kind of answer by the type of a solution's value."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from grader.errors import SpecError
from grader.kinds.chart import ChartKey
from grader.kinds.judgement import Key
from grader.kinds.moves import MovesKey
from grader.kinds.rules import Rules
from grader.kinds.several import ListKey, NamedKey, SetKey
from grader.kinds.shape import ShapeKey
from grader.kinds.tags import TagsKey
from grader.kinds.text import TextKey, YesNoKey
from grader.kinds.trees import ForestKey, TreeKey
from grader.kinds.value import ValueKey
from grader.kinds.verdict import SimpleKey
from reference.chart import Chart
from reference.dependencies import DependencyTree, Forest
from reference.exact import Irrational
from reference.solution import Formula, Shape, Solution, Tags, Unordered
from reference.transitions import Derivation

_SIMPLE: Mapping[type, Callable[[Solution[Any], Rules], SimpleKey]] = {
    **dict.fromkeys([Fraction, Irrational, float, int, Formula], ValueKey),
    str: TextKey,
    bool: YesNoKey,
    Shape: ShapeKey,
}
_STRUCTURED: Mapping[type, Callable[[Solution[Any], Rules], Key]] = {
    Tags: TagsKey,
    Derivation: MovesKey,
    DependencyTree: TreeKey,
    Forest: ForestKey,
    Chart: ChartKey,
}
_OF_PARTS: Mapping[type, Callable[[Solution[Any], Callable[[object], SimpleKey]], Key]] = {
    dict: NamedKey,
    tuple: ListKey,
    Unordered: SetKey,
}


def key_for(solution: Solution[object], rules: Rules) -> Key:
    kind = type(solution.value)
    if kind in _OF_PARTS:
        return _OF_PARTS[kind](solution, lambda part: simple_key_for(Solution(part), rules))
    return _STRUCTURED[kind](solution, rules) if kind in _STRUCTURED else simple_key_for(solution, rules)


def simple_key_for(solution: Solution[object], rules: Rules) -> SimpleKey:
    if type(solution.value) not in _SIMPLE:
        raise SpecError(f"no kind of answer can mark a {type(solution.value).__name__} here")
    return _SIMPLE[type(solution.value)](solution, rules)
