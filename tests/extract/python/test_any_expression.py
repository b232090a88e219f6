"""Whatever an expression is, the reader neither fails nor disagrees with Python."""

from types import SimpleNamespace

from hypothesis import given, settings
from hypothesis import strategies as st

from scanner.extract.found import Match
from scanner.extract.python.reader import PythonReader

ATOMS = ["'a b'", "'{}'", "'%s'", "''", "0", "2", "-1", "True", "None", "[]", "['x', 'y']", "{}", "{'k': 'v'}"]
FORMS = [
    *(f"(@ {operator} @)" for operator in ("+", "-", "*", "%", "|", "==", "in", "<")),
    *(f"(@).{method}(@)" for method in ("join", "format", "split", "strip", "startswith")),
    *(f"{function}(@)" for function in ("str", "len", "list", "dict", "sorted", "int", "bool")),
    *("(not @)", "(@)[@]", "(@)[@:]", "[*@, @]", "{**@, 'k': @}"),
    *("(lambda x: x)(@)", "(@).replace(@, @)", "[*reversed(@)]"),
]
# A choice that cannot be told takes its default, so these are given only what can be.
CHOICES = ["(@ or @)", "(@ and @)", "(@ if @ else @)", "(@).get(@, @)", "[x for x in @ if @]"]


def filled(form, parts):
    for part in parts:
        form = form.replace("@", part, 1)
    return form


atoms = st.sampled_from(ATOMS)
EXPRESSIONS = st.recursive(
    atoms | st.builds(filled, st.sampled_from(CHOICES), st.tuples(atoms, atoms, atoms)),
    lambda inner: st.builds(filled, st.sampled_from(FORMS), st.tuples(inner, inner, inner)),
    max_leaves=9,
)


def read(source):
    sources = SimpleNamespace(
        read=lambda _: source.encode(), exists=lambda _: False, ending_with=lambda _: [], containing=lambda _: []
    )
    return PythonReader(sources).read({"app.py": [Match("mcp", {"apis": []}, 2, 0, 0)]}, "app.py")[0]


@settings(max_examples=400)
@given(EXPRESSIONS)
def test_a_default_is_right_or_left_out(expression):
    contract = read(f"from agents import function_tool\n@function_tool\ndef f(x={expression}): ...")
    [tool] = contract.tools
    try:
        expected = eval(compile(expression, "", "eval"))
    except Exception:
        return
    assert expression not in ATOMS or "default" in tool.properties["x"]
    ours = tool.properties["x"].get("default", expected)
    assert ours == expected or "{" in str(ours)
