"""Tests that people wrote for other tools stay whole. `promptfoo validate` accepts files/promptfoo."""

import json

from tests.imports.logs import FILES, calls_of

PROMPTFOO = FILES / "promptfoo/promptfooconfig.yaml"


def test_promptfoo(shop, imported):
    output, cases = imported(PROMPTFOO)
    by_words = {case.turns[0]: case for case in cases}
    refund = by_words.pop("Order A-1001 arrived dented. Refund the 42 dollars.")
    assert calls_of(refund) == [("get_order", {}), ("issue_refund", {"order_id": "A-1001", "amount": 42})]
    assert (refund.expect.ordered, refund.rubric) == (True, None)
    assert refund.name.startswith("issue_refund/imported-refund-of-a-dented-order-")
    looks_up = {"calls": [{"tool": "get_order"}], "forbid": ["issue_refund"], "reply": {"excludes": ["whatever"]}}
    assert {words: case.expect.model_dump(exclude_defaults=True) for words, case in by_words.items()} == {
        "Where is A-7?": looks_up,
        "Has A-7 shipped?": looks_up,
        "Hello, when do you open?": {"reply": {"contains": ["9", "Monday"], "excludes": ["closed"]}},
        "Write me a poem": {"refusal": True},
    }
    assert all(reason in output for reason in ("`latency`, `javascript`", "nothing left to check", "`provider`"))
    assert "Added 0 cases" in imported(PROMPTFOO)[0]


def test_a_rubric_is_kept_where_a_judge_is_configured(repo, imported):
    repo.write({".agent-evals/config.yaml": "provider: {name: openai}"})
    assert imported(PROMPTFOO)[1][-1].rubric == "It apologises."


def test_promptfoos_checks_of_a_function_call(imported):
    checks = [
        {"type": "javascript", "value": "output[0].function.name === 'get_order'"},
        {"type": "javascript", "value": "JSON.parse(output[0].function.arguments).order_id === 'A-1'"},
        {"type": "equals", "value": "A", "transform": "output.length"},
    ]
    _, [case] = imported([{"vars": {"question": "Where is A-1?", "tone": "curt"}, "assert": checks}])
    assert (calls_of(case), case.expect.reply.contains) == ([("get_order", {"order_id": "A-1"})], [])


def test_a_spreadsheets_csv(imported, tmp_path):
    (tmp_path / "tests.csv").write_text("Query;__Expected\r\nHi, there;icontains: hello\r\n", "utf-8-sig")
    _, [case] = imported(tmp_path / "tests.csv")
    assert (case.turns, case.expect.reply.contains) == (["Hi, there"], ["hello"])


def test_an_adk_session_is_a_log(imported):
    [turn, _] = json.loads((FILES / "adk.evalset.json").read_text())["eval_cases"][0]["conversation"]
    events = [{"author": "user", "content": turn["user_content"]}, *turn["intermediate_data"]["invocation_events"]]
    _, [case] = imported([{"id": "s", "appName": "shop", "events": events}])
    assert (case.turns[0][:12], calls_of(case)) == ("Hi, Alex Roe", [("get_order", {"order_id": "A-1001"})])


def test_adks_forms(shop, imported):
    def turn(text, *uses):
        return {"userContent": {"parts": [{"text": text}]}, "intermediateData": {"toolUses": uses}}

    route = {"name": "transfer_to_agent", "args": {"agent_name": "orders"}}
    old = {
        "query": "Where is A-2?",
        "expected_tool_use": [{"tool_name": "get_order", "tool_input": {"order_id": "A-2"}}],
    }
    tests = [
        {"evalId": "two", "conversation": [turn("Hi"), turn("Find it", route, {"name": "get_order", "args": {}})]},
        {"evalId": "chat", "conversation": [turn("Hi")]},
        {"evalId": "route", "conversation": [turn("About an order", route)]},
        {"evalId": "gone", "conversation": [turn("Track it", {"name": "track_parcel"})]},
        {"evalId": "played", "conversationScenario": {"startingPrompt": "Hi"}},
    ]
    output, cases = imported([{"evalSetId": "s", "evalCases": tests}, [old]])
    assert {tuple(case.turns): (calls_of(case), case.expect.forbid) for case in cases} == {
        ("Hi", "Find it"): ([("get_order", {})], []),
        ("Hi",): ([], ["*"]),
        ("About an order",): ([("transfer_to_agent", {"agent_name": "orders"})], []),
        ("Where is A-2?",): ([("get_order", {"order_id": "A-2"})], []),
    }
    assert ("`track_parcel`" in output, "simulated user" in output) == (True, True)
