import pytest

import grader

pytestmark = pytest.mark.usefixtures("sandbox")

BIGRAM_PERPLEXITY = """
import sys
from collections import Counter
from math import exp, log
text = open(sys.argv[1]).read()
pairs, letters = Counter(zip(text, text[1:])), Counter(text)
def perplexity(line):
    return exp(-sum(log((pairs[a, b] + 1) / (letters[a] + 256)) for a, b in zip(line, line[1:])) / len(line))
print("rank, message, perplexity")
for rank, line in enumerate(sorted(open(sys.argv[2]).read().splitlines(), key=perplexity), 1):
    print(rank, line.upper(), perplexity(line), sep=", ")
"""


@pytest.fixture(scope="module")
def program(compling):
    return compling.items["opt2"].program


@pytest.fixture(scope="module")
def ranking(program):
    expected = program.task.cases[0].solution.value
    return [expected.messages[at] for at in expected.reference]


def test_sound_programs_earn_their_points_and_leave_the_report_to_a_person(mark, program):
    for answer in (program.model_answer(), f"My report.\n```python\n{BIGRAM_PERPLEXITY}\n```"):
        marked = mark("opt2", answer)
        assert (marked.points, marked.pending, marked.in_doubt) == (20, 80, False)


@pytest.mark.parametrize(
    ("right", "wrong", "mistake"),
    [
        (" / len(grams)", "", "total-probability"),
        ("sum(map(math.log2, probabilities))", "0 if all(counts[g] for g in grams) else -math.inf", "no-smoothing"),
        ("reverse=True", "reverse=False", "reversed"),
        ("sorted(messages.splitlines(), key=score, reverse=True)", "messages.splitlines()", "input-order"),
    ],
)
def test_an_unsound_program_fails_and_is_named(mark, program, right, wrong, mistake):
    marked = mark("opt2", program.model_answer().replace(right, wrong))
    assert (marked.points, marked.pending, marked.mistake) == (0, 80, mistake)


def test_a_program_that_prints_a_fixed_ranking_earns_nothing_by_itself(mark, ranking):
    assert mark("opt2", f"```\nimport sys\nprint(*{ranking!r}, sep='\\n')\n```").points == 0


def test_a_ranking_can_be_handed_in_as_a_file(compling, ranking, tmp_path):
    (tmp_path / "s1").mkdir()
    (tmp_path / "s1" / "answers.md").write_text("## opt2\nI used trigrams, in another language than Python.")
    (tmp_path / "s1" / "ranking.txt").write_text("\n".join(ranking), "utf-8")
    assert grader.check(compling, tmp_path / "s1").marks["opt2"].points == 20


@pytest.mark.parametrize(
    "report",
    [
        "I trained a trigram model, and had to import the data first.",
        "attached.pdf",
        "# My report",
        "The top one:\n```\npizza for breakfast again lol\n```",
        "The top one:\n```output\npizza for breakfast again lol\n```",
        "My formula:\n```\nscore = log(p) / length\n```",
    ],
)
def test_a_report_with_no_program_and_no_ranking_goes_to_a_person(mark, report):
    marked = mark("opt2", report)
    assert (marked.points, marked.pending, marked.fault) == (0, 100, "")
