from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scanner.model import matcher
from scanner.run.matchers import matches, pair_up

KEYS = st.sampled_from([*matcher.MATCHERS, "a", "b"])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=2),
    max_leaves=8,
)


@pytest.mark.parametrize(
    ("expected", "actual"),
    [
        (42, 42.0),
        (1001, "1001"),
        ("1.50", 1.5),
        (0.3, 0.1 + 0.2),
        (True, "True"),
        ("New York, NY", " new  york,ny"),
        ("it's São Paulo", "It’s Sa\u0303o Paulo"),
        ("2031-05-20T10:00:00Z", "2031-05-20T12:00:00+02:00"),
        (["a", "b"], ["B", "A"]),
        ({"city": "Oslo"}, {"city": "oslo", "zip": "0150"}),
        ({"exact": {"pattern": "*.py"}}, {"pattern": "*.py"}),
        ({"one_of": ["card", None]}, None),
        ({"pattern": r"^A-\d+$"}, "A-1001"),
        ({"range": [1, None]}, 7),
        ({"range": ["2031-05-01", "2031-05-31"]}, "2031-05-31T12:00"),
        ({"fuzzy": "arrived dented"}, "The item arrived with dents, dented"),
        ({"ignore": True}, None),
        ([{"id": {"pattern": "^A"}}, {"id": "A1"}], [{"id": "A1"}, {"id": "A2"}]),
    ],
)
def test_valid_variation_matches(expected, actual):
    matcher.validate(expected)
    assert matches(expected, actual)


@pytest.mark.parametrize(
    ("expected", "actual"),
    [
        ("1.50", "150"),
        (150, "1.50"),
        ("1 50", "150"),
        ("-5", "5"),
        ("1.10", "1.1"),
        (7, "007"),
        (True, 1),
        (0, None),
        (12345678901234567890, 12345678901234567891),
        ([59.9, 10.7], [10.7, 59.9]),
        (["a", "a"], ["a", "b"]),
        (["a"], ["a", "b"]),
        ({"exact": "Oslo"}, "oslo"),
        ({"exact": [True]}, [1]),
        ({"pattern": "null"}, None),
        ({"range": [1, 5]}, 5.01),
        ({"range": [0, 5]}, True),
        ({"fuzzy": "arrived dented"}, "wrong colour"),
        ({"fuzzy": "12 Main Street"}, "13 Main Street"),
    ],
)
def test_another_value_does_not(expected, actual):
    assert not matches(expected, actual)


def test_a_pattern_that_would_backtrack_for_years_ends():
    assert not matches({"pattern": "^(a+)+$"}, "a" * 50_000 + "b")


@pytest.mark.parametrize(
    ("expected", "advice"),
    [
        ({"one_of": []}, "one_of: ["),
        ({"range": [5, 1]}, "range: ["),
        ({"range": [1, "z"]}, "range: ["),
        ({"ignore": False}, "ignore: true"),
        ({"items": [{"pattern": "(?=a)"}]}, "look-around"),
    ],
)
def test_a_broken_matcher_is_refused_with_its_fix(expected, advice):
    with pytest.raises(ValueError) as error:
        matcher.validate(expected)
    assert advice in str(error.value)


def test_renamed_values_migrate_inside_matchers():
    renamed = matcher.with_renamed({"one_of": ["fast", {"exact": "fast"}, {"pattern": "fast"}]}, {"fast": "express"})
    assert renamed == {"one_of": ["express", {"exact": "express"}, {"pattern": "fast"}]}
    assert matcher.values_in(renamed) == ["express", "express"]


@given(JSON)
def test_any_value_meets_its_own_literal(value):
    matcher.validate(matcher.literal(value))
    assert matches(matcher.literal(value), value)


@given(JSON, JSON)
def test_whatever_validates_can_be_applied(expected, actual):
    try:
        matcher.validate(expected)
    except ValueError:
        return
    assert isinstance(matches(expected, actual), bool)


@given(st.sets(st.tuples(st.integers(0, 3), st.integers(0, 3))))
def test_pairing_is_as_large_as_any(edges):
    pairs = pair_up(4, range(4), lambda want, offer: (want, offer) in edges)
    assert set(pairs.items()) <= edges
    assert len(set(pairs.values())) == max(len(edges & set(enumerate(order))) for order in permutations(range(4)))
