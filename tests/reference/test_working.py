import operator
from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

from reference.working import mistakes_of, number
from tests.reference.soundness import evaluate


def combinations(parts):
    binary = st.sampled_from([operator.add, operator.sub, operator.mul, lambda a, b: a / b if b.value else a])
    unary = st.sampled_from([operator.neg, lambda a: a.squared(), lambda a: a.clipped()])
    return st.builds(lambda f, a, b: f(a, b), binary, parts, parts) | st.builds(lambda f, a: f(a), unary, parts)


@given(st.recursive(st.fractions(-9, 9, max_denominator=12).map(number), combinations, max_leaves=8))
def test_the_text_evaluates_to_the_value(working):
    assert evaluate(working.text) == working.value


def test_undefined_and_repeated_mistakes_are_left_out():
    methods = [
        ("undefined", "", lambda: number(1) / number(0)),
        ("first", "", lambda: number(1) / number(2)),
        ("second", "", lambda: number(Fraction(1, 2))),
    ]
    assert [mistake.name for mistake in mistakes_of(methods)] == ["first"]
