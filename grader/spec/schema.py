"""The keys of an exam file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

from grader.kinds.literal import Kind


@dataclass(frozen=True, kw_only=True)
class Shared:
    """What an exam, a part and an item share. `data` and `marking` also hold for everything within."""

    prompt: str = ""
    data: Mapping[str, Any] = field(default_factory=dict)
    marking: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class PartSpec(Shared):
    title: str = ""
    id: str = ""
    points: Fraction | None = None
    parts: Sequence[Any] | None = None
    items: Sequence[Any] | None = None
    options: Sequence[Any] | None = None


@dataclass(frozen=True, kw_only=True)
class ExamSpec(PartSpec):
    id: str = field()
    source: str = ""
    solutions: Literal["hidden", "open"] = "hidden"


@dataclass(frozen=True)
class RubricSpec:
    points: Fraction
    text: str


@dataclass(frozen=True)
class MistakeSpec:
    """A new mistake has an `answer`. One that the solver knows is named to give it credit, or other feedback."""

    answer: Any = None
    feedback: str = ""
    credit: Fraction = Fraction(0)


@dataclass(frozen=True, kw_only=True)
class ItemSpec(Shared):
    id: str
    points: Fraction
    answer: Any = None
    kind: Kind | None = None
    words: Sequence[str] = ()
    solver: str | None = None
    given: Mapping[str, Any] = field(default_factory=dict)
    follows: Mapping[str, str] = field(default_factory=dict)
    accept: Sequence[Any] | None = None
    mistakes: Mapping[str, MistakeSpec] = field(default_factory=dict)
    rubric: Sequence[RubricSpec] = ()
    model_answer: str = ""
    rubric_needs_answer: bool = False
