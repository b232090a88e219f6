import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from scanner.diff import compare
from scanner.model.contract import Contract, Tool

TEXT, WHOLE, NUMBER, NULL = ({"type": name} for name in ("string", "integer", "number", "null"))


def shape(*required, **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


def one_of(*values):
    return {"type": "string", "enum": list(values)}


def many(items):
    return {"type": "array", "items": items}


def change(before, after):
    base, head = (Contract(tools=[Tool(name="t", parameters=schema)]) for schema in (before, after))
    return next(iter(compare(base, head).changes), None)


@pytest.mark.parametrize(
    ("before", "after", "breaking", "detail"),
    [
        (shape(a=TEXT), shape(), True, "`a` was removed"),
        (shape(), shape("a", a=TEXT), True, "`a` was added, required"),
        (shape(), shape(a=TEXT), False, "`a` was added, optional"),
        (shape(a=TEXT), shape("a", a=TEXT), True, "`a` is now required"),
        (shape("a", a=TEXT), shape(a=TEXT), False, "`a` is now optional"),
        (shape(a=NUMBER), shape(a=WHOLE), True, "`a` is now integer, was number"),
        (shape(a=WHOLE), shape(a=NUMBER), False, "`a` is now number, was integer"),
        (shape(a=TEXT), shape(a={"anyOf": [TEXT, NULL]}), False, "`a` is now string or null, was string"),
        (shape(a=one_of("x", "y")), shape(a=one_of("x")), True, "`a` no longer accepts `y`"),
        (shape(a=one_of("x")), shape(a=one_of("x", "y")), False, "`a` also accepts `y`"),
        (shape(a=TEXT), shape(a=one_of("x")), True, "`a` now accepts only `x`"),
        (shape(a=WHOLE | {"maximum": 9}), shape(a=WHOLE | {"maximum": 5}), True, "the maximum of `a` is now 5"),
        (shape(a=WHOLE | {"maximum": 5}), shape(a=WHOLE | {"maximum": 9}), False, "the maximum of `a` is now 9"),
        (shape(a=TEXT), shape(a=TEXT | {"description": "New."}), False, "the description of `a` changed"),
        (shape(a=many(shape(b=TEXT))), shape(a=many(shape())), True, "`a[].b` was removed"),
        (shape(title=TEXT), shape(), True, "`title` was removed"),
        (
            shape(a=shape(b=TEXT)),
            shape(a={"anyOf": [shape("c", c=WHOLE), shape(b=TEXT)]}),
            False,
            "the schema of `a` changed",
        ),
    ],
)
def test_details(before, after, breaking, detail):
    found = change(before, after)
    assert (found.kinds, found.breaking, found.details) == (["schema"], breaking, [detail])


def test_order_titles_and_wrapping_change_nothing():
    before = shape("a", "b", a=one_of("x", "y"), b=TEXT | {"description": "One\n  line"}) | {"title": "Old"}
    after = shape("b", "a", b=TEXT | {"description": "One line", "title": "B"}, a=one_of("y", "x"))
    assert change(before, after) is None


@pytest.mark.parametrize(
    ("old", "new", "renamed"),
    [
        ("order_id", "orderId", True),
        ("id", "order_id", True),
        ("order_id", "order_number", True),
        ("qty", "quantity", True),
        ("order_id", "user_id", False),
        ("start_date", "end_date", False),
        ("min_price", "max_price", False),
        ("reason", "region", False),
    ],
)
def test_parameter_renames(old, new, renamed):
    assert change(shape(**{old: TEXT}), shape(**{new: TEXT})).renamed_parameters == ({old: new} if renamed else {})


def test_the_same_description_pairs_unlike_names():
    described = TEXT | {"description": "Where to look."}
    assert change(shape(city=described), shape(location=described)).renamed_parameters == {"city": "location"}


def test_value_renames_go_by_the_new_parameter():
    before = shape(state=one_of("canceled", "IN_TRANSIT", "paid", "v1"))
    after = shape(order_state=one_of("cancelled", "in-transit", "unpaid", "v2"))
    expected = {"order_state": {"canceled": "cancelled", "IN_TRANSIT": "in-transit"}}
    assert change(before, after).renamed_values == expected


LEAVES = st.sampled_from([TEXT, WHOLE, NUMBER, {}, one_of("x"), one_of("x", "y"), WHOLE | {"minimum": 1}])
SCHEMAS = st.recursive(
    LEAVES,
    lambda inner: (
        inner.map(many)
        | inner.map(lambda a: shape(a=a))
        | inner.map(lambda a: shape("a", a=a))
        | st.lists(inner, min_size=2, max_size=2).map(lambda branches: {"anyOf": branches})
    ),
    max_leaves=3,
)
SCALARS = ["x", "y", "z", 0, 1, 0.5, None]
VALUES = [*SCALARS, {}, *([value] for value in SCALARS), *({"a": value} for value in SCALARS)]


@given(st.lists(st.tuples(SCHEMAS, SCHEMAS), min_size=5, max_size=5))
def test_a_change_that_rejects_a_valid_call_is_breaking(pairs):
    for before, after in pairs:
        old, new = Draft202012Validator(before), Draft202012Validator(after)
        if any(old.is_valid(value) and not new.is_valid(value) for value in VALUES):
            assert change(shape(p=before), shape(p=after)).breaking


KEYWORDS = st.sampled_from(["type", "properties", "required", "enum", "anyOf", "items", "minimum", "description", "a"])
ANYTHING = st.recursive(st.sampled_from([*SCALARS, "object"]), lambda x: st.lists(x) | st.dictionaries(KEYWORDS, x))


@given(st.dictionaries(KEYWORDS, ANYTHING), st.dictionaries(KEYWORDS, ANYTHING))
def test_a_malformed_schema_is_still_compared(before, after):
    assert (change(before, after) is None) == (change(after, before) is None)
