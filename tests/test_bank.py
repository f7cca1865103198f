import json
from fractions import Fraction
from pathlib import Path

import pytest

import grader
from grader.notation.keys import read_key
from grader.render.text import step_equation
from reference.exact import log

SAMPLES = Path(__file__).parents[1] / "submissions" / "samples"
# Model-labelled: a status for each automatic item, or the calculation's points where a rubric follows it.
SAMPLE_MARKS = json.loads(Path(__file__).with_name("sample_marks.json").read_text("utf-8"))


@pytest.mark.usefixtures("sandbox")
@pytest.mark.parametrize(("name", "automatic", "total"), [("liu-2019", 18, 33), ("compling-2015", 45, 100)])
def test_the_filled_key_sheet_earns_every_automatic_point(tmp_path, name, automatic, total):
    path = tmp_path / "key.md"
    path.write_text(grader.key(name, "sheet"), encoding="utf-8")
    result = grader.check(name, path)
    assert (result.points, result.points + result.pending, result.max_points) == (automatic, total, total)
    assert all(mark.points == mark.item.automatic_points for mark in result.marks.values())
    assert not result.submission.notices


@pytest.mark.parametrize("name", ["liu-2019", "compling-2015"])
def test_the_blank_sheet_is_blank(tmp_path, name):
    path = tmp_path / "blank.md"
    path.write_text(grader.sheet(name), encoding="utf-8")
    result = grader.check(name, path)
    assert {mark.status for mark in result.marks.values()} == {"blank"}
    assert not result.submission.notices


def test_the_keys(liu, compling):
    expected = {
        "1a.i": Fraction(112, 133),
        "1a.ii": Fraction(11, 24),
        "2a.i": Fraction(38186, 560000000),
        "2a.ii": Fraction(122, 256091),
        "2b.i": Fraction(19092999, 280000000000),
        "2b.ii": Fraction(23503481769, 7852600000000000),
        "3a": 29,
        "3b": 28,
        "3c": 310,
        "5a.i": 0,
        "5a.ii": log(Fraction(132, 49)),
    }
    assert {item: liu.items[item].solution.value for item in expected} == expected
    assert compling.items["1"].solution.value == Fraction(21, 500000000)
    assert compling.items["2"].solution.value.result == Fraction("3.24e-6")


@pytest.mark.usefixtures("sandbox")
def test_every_worked_step_adds_up_and_every_printed_key_is_right(liu, compling, mark):
    for item in [*liu.items.values(), *compling.items.values()]:
        for step in item.solution.steps if item.solution else ():
            if step.working and step.value is not None:
                assert read_key(step.working) == step.value
                assert grader.compare(step.working, step_equation(step, None)).status == "correct"
        for key in item.keys:
            printed = key.model_answer()
            for form in [printed, *printed.replace(" ≈ ", " = ").split(" = ")] if key.typeset else [printed]:
                assert mark(item.id, form).points == item.automatic_points, (item.id, form)


@pytest.mark.parametrize("name", SAMPLE_MARKS)
def test_the_sample_class_gets_its_labelled_marks(name):
    results = grader.grade(name, SAMPLES / name)
    assert len(results) == 30
    for result in results:
        labels = SAMPLE_MARKS[name][result.id]
        marks = {item: result.marks[item] for item in labels}
        given = {item: mark.status if isinstance(labels[item], str) else mark.points for item, mark in marks.items()}
        assert given == labels, result.id
