import re
import runpy
from pathlib import Path

import pytest

import grader

DOCS = Path(__file__).parents[1] / "docs"
RULES = re.findall(
    r"^\| `(.+?)` \| `(.+?)` \| (correct|wrong|review) \|", (DOCS / "answers.md").read_text("utf-8"), re.M
)


def block(page, language):
    return re.search(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)[1]


@pytest.mark.parametrize(("key", "answer", "verdict"), RULES)
def test_the_table_of_rules(key, answer, verdict):
    assert grader.compare(key, answer).status == verdict


def test_the_example_exam(exam_from):
    result = grader.check(exam_from(block("exams.md", "yaml")), {"1": "11/17", "2": "n^2 - n"})
    assert (result.points, result.marks["2"].mistake) == (2.5, "ordered")


@pytest.mark.usefixtures("sandbox")
def test_the_example_programming_item(exam_from):
    exam = exam_from(block("programs.md", "yaml"))
    assert grader.check(exam, {"1": exam.items["1"].keys[0].model_answer()}).points == 4


def test_the_python_example():
    names = {}
    exec(block("grading.md", "python"), names)
    assert names["result"].max_points == 33


def test_the_solver_catalogue_is_current():
    assert runpy.run_path(str(DOCS / "catalogue.py"))["catalogue"]() == (DOCS / "solvers.md").read_text("utf-8")
