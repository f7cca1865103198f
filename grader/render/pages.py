"""The HTML pages: one for each student, one for the staff, and the key."""

from collections.abc import Sequence
from functools import cache, lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any, cast
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from grader.exam import Exam, Grid, Item, Part
from grader.kinds.judgement import ChartView, Equation, TreeView
from grader.marking import LONGEST_ANSWER, Mark
from grader.policy import Result, shown
from grader.render import markup
from grader.render.drawings import draw_tree
from grader.render.text import SIGNS, points_text, step_equation, value_text
from reference.dependencies import DependencyTree

REMEMBERED_FRAGMENTS = 4096

_TYPES = {
    "grid": Grid,
    "tree": DependencyTree,
    "part": Part,
    "equation": Equation,
    "chart": ChartView,
    "tree_view": TreeView,
}


def page_name(student: str) -> str:
    """`<id>.html`. An id that cannot be a file's name is escaped, and told apart by a digest."""
    safe = "".join(each if each.isprintable() and each not in '/\\:*?"<>|' else "_" for each in student)[:80].lstrip(
        "."
    )
    return f"{safe}.html" if safe == student else f"{safe}-{sha256(ascii(student).encode()).hexdigest()[:8]}.html"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        shown=shown,
        points=points_text,
        markdown=markup.markdown,
        equation=markup.equation,
        working=markup.working,
        step_equation=step_equation,
        value_text=value_text,
        page=lambda student: f"students/{quote(page_name(student))}",
    )
    environment.tests.update({name: lambda value, kind=kind: isinstance(value, kind) for name, kind in _TYPES.items()})
    environment.globals.update(draw_tree=draw_tree, SIGNS=SIGNS, LONGEST_ANSWER=LONGEST_ANSWER)
    return environment


class StudentPages:
    """What is the same for many students, a question or a common answer, is rendered once."""

    def __init__(self, exam: Exam, reveal: bool) -> None:
        self.exam, self.reveal = exam, reveal
        self.template = _environment().get_template("student.html")
        self.macros = cast(Any, _environment().get_template("blocks.html").module)
        self.outline = [
            (member, min(depth + 2, 5), self.macros.prompt(member.prompt), self._solution(member))
            for member, depth in exam.body.walk()
        ]
        self.introduction = self.macros.prompt(exam.body.prompt)
        self.marked = lru_cache(REMEMBERED_FRAGMENTS)(self._marked)

    def _solution(self, member: Part | Item) -> Markup:
        return Markup(self.macros.solution(member) if self.reveal and isinstance(member, Item) else "")

    def _marked(self, mark: Mark, counted: bool, prompt: Markup, solution: Markup) -> Markup:
        return Markup(self.macros.marked_item(mark, counted, prompt, solution, self.reveal))

    def render(self, result: Result) -> str:
        return self.template.render(
            exam=self.exam, result=result, outline=self.outline, introduction=self.introduction, marked=self.marked
        )


def staff_page(exam: Exam, results: Sequence[Result]) -> str:
    from grader.render.overview import overview  # NumPy is slow to import, and only this page needs it.

    parts = [member for member in exam.body.members if isinstance(member, Part) and member.title]
    template = _environment().get_template("staff.html")
    return template.render(exam=exam, results=results, overview=overview(exam, results), parts=parts[:8])


def key_page(exam: Exam) -> str:
    return _environment().get_template("key.html").render(exam=exam)
