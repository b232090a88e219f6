from datetime import date
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scanner.model import matcher, moments
from scanner.run.matchers import advice, matches, pair_up

MORNING = ["2031-05-20T06:00:00Z", "2031-05-20T12:00:00Z"]
KEYS = st.sampled_from([*matcher.MATCHERS, "date", "a"])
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
        ("Acme Inc", "Acme, Inc."),
        ("Washington DC", "Washington, D.C."),
        ("09:00", "9:00:00"),
        ({"range": MORNING}, "2031-05-20T17:00:00+09:00"),
        ({"range": MORNING}, "2031-05-20 09:00"),
        ({"range": ["06:00Z", "12:00Z"]}, "17:00+09:00"),
        ({"range": ["09:00", "17:00"]}, "2031-05-20T09:30"),
        ({"range": ["2031-05-20T17:00+09:00", "2031-05-20T12:00Z"]}, "2031-05-20T10:00Z"),
        ({"range": ["2031-05", "2031-06"]}, "2031-06-30"),
        ({"fuzzy": "Miami, FL"}, "Miami, Florida"),
        ({"fuzzy": "Miami, FL"}, "miami"),
        ({"fuzzy": "New York"}, "NY"),
        ({"fuzzy": "12 Main Street"}, "12 Main St."),
        ({"fuzzy": "São Paulo"}, "Sao Paulo, Brazil"),
        ({"fuzzy": "return policy for shoes"}, "shoe returns policy"),
        ({"fuzzy": "return policy for shoes"}, "What is the return policy for shoes bought online?"),
        ({"fuzzy": "鞋子的退货政策"}, "请问网上买的鞋子的退货政策是什么"),
        ({"date": "tomorrow"}, {"date": "Tomorrow", "other": 1}),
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
        ({"fuzzy": "12 Main Street"}, "Main Street"),
        ("notes.txt", "notes txt"),
        ({"range": MORNING}, "2031-05-20T09:00:00-08:00"),
        ({"range": ["06:00Z", "12:00Z"]}, "09:00-08:00"),
        ({"range": ["2031-01-01", None]}, "yesterday"),
        ({"range": ["2031-01", None]}, "yesterday"),
        ({"range": ["2031-01-01", "2031-12-31"]}, "2031-02-30"),
        ({"range": [1, None]}, float("nan")),
        ({"fuzzy": "return policy for shoes"}, "for"),
        ({"fuzzy": "return policy for shoes"}, "shoes"),
        ({"fuzzy": "return policy for shoes"}, "return policy for hats"),
        ({"fuzzy": "鞋子的退货政策"}, "的"),
        ({"fuzzy": "鞋子的退货政策"}, "帽子的配送时间"),
        ({"fuzzy": "Portland, OR"}, "Portland, ME"),
        ({"fuzzy": "Chicago"}, "Denver, CO"),
        ({"fuzzy": "York"}, "New York"),
        ({"fuzzy": "Austria"}, "Australia"),
        ({"fuzzy": "Alice Smith"}, "Alicia Smith"),
        ({"fuzzy": "Plan A"}, "Plan B"),
        ({"fuzzy": "leave it at the door"}, "do not leave it at the door"),
    ],
)
def test_another_value_does_not(expected, actual):
    assert not matches(expected, actual)


@pytest.mark.parametrize(
    ("expected", "right", "wrong"),
    [
        ({"date": "tomorrow"}, "2031-05-21T15:00:00+02:00", "2031-05-20"),
        ({"date": "today+12"}, "2031-06-01", "2031-05-32"),
        ({"date": "Friday"}, "2031-05-23", "2031-05-30"),
        ({"date": "tuesday"}, "2031-05-27", "2031-05-20"),
        ({"range": ["yesterday", "today+7"]}, "2031-05-27", "2031-05-28"),
    ],
)
def test_days_count_from_the_day_of_the_run(monkeypatch, expected, right, wrong):
    monkeypatch.setattr(moments, "today", lambda: date(2031, 5, 20))  # A Tuesday.
    matcher.validate(expected)
    assert (matches(expected, right), matches(expected, wrong)) == (True, False)


@pytest.mark.parametrize(
    ("name", "value", "schema"),
    [
        ("order_id", "Order 7", None),
        ("order", "A-1001", None),
        ("plan", "premium", None),
        ("plan", "Pro Plus", {"anyOf": [{"enum": ["Pro", "Pro Plus"]}, {"type": "null"}]}),
        ("when", "2031-05-20 10:00", None),
        ("to", "ann@example.com", None),
        ("query", "SELECT * FROM users", None),
        ("command", "git status", None),
        ("amount", 42, None),
    ],
)
def test_what_a_program_reads_is_expected_as_it_is(name, value, schema):
    assert matcher.expectation(name, value, schema) == value


def test_free_text_may_be_reworded_at_any_depth():
    value = {"city": "Oslo", "state": "CA", "notes": ["arrived dented"], "zip": "0150", "glob": {"pattern": "*"}}
    assert matcher.expectation("address", value) == {
        "city": {"fuzzy": "Oslo"},
        "state": {"fuzzy": "CA"},
        "notes": [{"fuzzy": "arrived dented"}],
        "zip": "0150",
        "glob": {"exact": {"pattern": "*"}},
    }


def test_a_near_miss_names_the_matcher_that_would_take_it():
    assert '`{fuzzy: "Miami, FL"}`' in advice({"city": "Miami, FL"}, {"city": "Miami, Florida"})
    assert "`{date: tomorrow}`" in advice("tomorrow", "2031-05-21")
    assert advice("Miami, FL", "Boston") == advice("A-1001", "A-1001 B") == ""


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


@given(JSON | st.text() | st.text("aB .,-1的"))
def test_any_value_meets_what_is_generated_from_it(value):
    expected = matcher.expectation("city", value)
    matcher.validate(expected)
    assert matches(expected, value)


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


@pytest.mark.parametrize(("given", "passes"), [("2*x**2+1", True), ("2x^3 + 1", False), ("2x^2 + 1 + x", False)])
def test_a_formula_may_be_spelt_another_way(given, passes):
    assert matches(matcher.expectation("function", "2x^2 + 1"), given) == passes


def test_a_town_may_follow_a_name_though_it_starts_with_new():
    assert matches({"fuzzy": "Museum of Modern Art"}, "Museum of Modern Art, New York")
    assert not matches({"fuzzy": "York"}, "New York")


def test_a_region_may_be_left_out_and_a_second_name_may_not():
    assert matches({"fuzzy": "Albany, New York"}, "Albany")
    assert not matches({"fuzzy": "Ann Lee, Bo Chen"}, "Ann Lee")
