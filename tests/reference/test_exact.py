import math
import operator
from fractions import Fraction as F

import mpmath
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from reference.exact import E, Irrational, as_fraction, log, operand, power, rounded, show, sqrt
from tests.reference.soundness import evaluate

positive = st.fractions(F(1, 1000), 1000, max_denominator=1000)
small = st.fractions(-5, 5, max_denominator=10)
R = sympy.Rational

# Pairs of our number and SymPy's.
leaves = st.one_of(
    small.map(lambda x: (x, R(x))),
    positive.map(lambda x: (log(x), sympy.log(R(x)) / sympy.log(2))),
    positive.map(lambda x: (log(x, "e"), sympy.log(R(x)))),
    positive.map(lambda x: (log(x, "10"), sympy.log(R(x)) / sympy.log(10))),
    positive.map(lambda x: (sqrt(x), sympy.sqrt(R(x)))),
    st.builds(lambda x, y: (power(x, y), sympy.Pow(R(x), R(y), evaluate=False)), small.filter(lambda x: x > 0), small),
)


def combine(operation, a, b):
    if operation is operator.truediv and b[0] == 0:
        return -a[0], -a[1]
    return operation(a[0], b[0]), operation(a[1], b[1])


operations = st.sampled_from([operator.add, operator.sub, operator.mul, operator.truediv])
numbers = st.recursive(leaves, lambda inner: st.builds(combine, operations, inner, inner), max_leaves=5)


@given(numbers)
def test_arithmetic_agrees_with_sympy_and_with_its_own_form(pair):
    ours, theirs = pair
    expected = theirs.evalf(70)
    assert abs(R(as_fraction(ours)) - expected) <= R(1, 10**45) * max(1, abs(expected))
    assert float(evaluate(show(ours))) == approx(float(ours), abs=1e-7)
    assert float(evaluate(f"0 / 1 - 3 * {operand(ours)}")) == approx(-3 * float(ours), abs=1e-7)


@given(positive, st.integers(-400, 400))
def test_logarithms_agree_with_mpmath_beyond_the_range_of_floats(x, exponent):
    x *= F(7) ** exponent
    ours = as_fraction(log(x))
    with mpmath.workdps(80):
        expected = mpmath.log(mpmath.mpf(x.numerator) / x.denominator, 2)
        assert mpmath.almosteq(mpmath.mpf(ours.numerator) / ours.denominator, expected, 1e-50)


@given(positive, positive)
def test_identities_and_order(x, y):
    assert log(x * y) == log(x) + log(y)
    assert log(x) == log(x, "e") / log(2, "e")
    assert sqrt(x) * sqrt(y) == sqrt(x * y)
    assert power(2, log(x)) == x
    for compare in (operator.lt, operator.le, operator.eq, operator.ge, operator.gt):
        assert compare(log(x), log(y)) == compare(sqrt(x), sqrt(y)) == compare(x, y)
    assert -math.inf < log(x) < math.inf


def test_rational_results_are_fractions():
    results = [log(8), log(F(1, 1000), "10"), log(E, "e"), sqrt(F(4, 9)), power(27, F(1, 3)), log(3) - log(3)]
    assert results == [3, -3, 1, F(2, 3), 3, 0]
    assert all(isinstance(result, F) for result in results)
    assert isinstance(log(3), Irrational)
    assert log(3) != F(math.log2(3))
    assert len({log(6), 1 + log(3)}) == 1


@given(st.fractions(max_denominator=10**6) | st.builds(lambda n, k: n * F(10) ** k, small, st.integers(-30, 30)))
def test_a_fraction_is_shown_exactly(x):
    assert F(show(x)) == x


def test_shown_as_a_person_would_type_it():
    values = [F(29), F(1, 25), F(21, 500_000_000), F(11, 24), log(F(132, 49)), math.inf, -math.inf]
    assert list(map(show, values)) == ["29", "0.04", "4.2e-8", "11/24", "log2(132/49)", "inf", "-inf"]


@given(positive, st.integers(-12, 12), st.integers(1, 8))
def test_rounding_goes_half_up(x, exponent, digits):
    x *= F(10) ** exponent
    unit = min(F(10) ** k for k in range(-30, 30) if x < F(10) ** (k + digits))
    assert F(rounded(x, digits)) == math.floor(x / unit + F(1, 2)) * unit


def test_rounding_keeps_its_zeros():
    assert [rounded(log(F(132, 49))), rounded(F("0.99999")), rounded(F(1, 16), 2)] == ["1.430", "1.000", "0.063"]


@pytest.mark.parametrize(
    "call",
    [
        lambda: log(0),
        lambda: log(-1),
        lambda: log(2, 1),
        lambda: sqrt(-1),
        lambda: power(0, -1),
        lambda: power(0, F(-1, 2)),
        lambda: power(-8, F(1, 2)),
        lambda: log(3) / 0,
    ],
)
def test_undefined_values(call):
    with pytest.raises(ArithmeticError):
        call()
