"""Each format, from files that the real libraries wrote (record.py), and as people's own loggers save them."""

import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scanner.errors import UsageError
from scanner.importer import formats, records
from scanner.importer.conversation import Skips
from scanner.importer.spool import Spool
from tests.imports.logs import FILES, calls_of, chat, lookup

RECORDED = sorted(path for path in FILES.glob("*.json*") if path.stem != "no-content")
REFUND = {"order_id": "A-1001", "amount": 42, "reason": {"fuzzy": "arrived dented"}, "email": "person1@example.com"}
MESSAGES = lookup()["messages"]


def read(path):
    found = formats.conversations([path], Skips())
    return [[(one.said, [(call.name, call.ended) for call in one.calls]) for one in each.exchanges] for each in found]


@pytest.mark.parametrize("path", RECORDED, ids=lambda path: path.name)
def test_every_recording_gives_the_same_case(imported, path):
    output, cases = imported(path)
    assert cases[-1].turns == [
        "Hi, Alex Roe here (person1@example.com). Where is order A-1001?",
        "It arrived dented. Please refund the 42 dollars to person1@example.com.",
    ]
    assert calls_of(cases[-1])[-1] == ("issue_refund", REFUND)
    assert "get_order" in cases[0].expected_tools
    assert "Skipped" not in output


def test_a_trace_without_content_says_what_to_turn_on(repo, cli):
    done = cli("import", FILES / "no-content.jsonl")
    assert (done.exit_code, "Turn content capture on" in done.output) == (2, True)


def test_the_order_of_spans_and_their_split_into_files_do_not_matter(tmp_path):
    whole = FILES / "openinference-adk.jsonl"
    lines = whole.read_text().splitlines()[::-1]
    (tmp_path / "a").write_text("\n".join(lines[::2]))
    (tmp_path / "b").write_text("\n".join(lines[1::2]))
    [split], [one] = (list(formats.conversations(paths, Skips())) for paths in (sorted(tmp_path.iterdir()), [whole]))
    assert split.exchanges == one.exchanges


def span(id, operation, trace="t", parent=None, **attributes):
    """As the SDK's console exporter prints it."""
    named = {f"gen_ai.{key.replace('_', '.')}": value for key, value in attributes.items()}
    return {
        "name": operation,
        "context": {"trace_id": trace, "span_id": id},
        "parent_id": parent,
        "start_time": f"2027-01-01T00:00:0{id}Z",
        "attributes": {"gen_ai.operation.name": operation, **named},
    }


def test_a_sub_agents_or_a_guardrails_prompt_is_no_customer_and_a_tool_that_raised_failed(tmp_path):
    spans = [
        span("1", "chat", input_messages=chat("Is this on topic?")["messages"]),
        span("2", "chat", input_messages=MESSAGES[:1], output_messages=MESSAGES[1:2]),
        span("3", "execute_tool", parent="2", tool_name="get_order") | {"status": {"status_code": "ERROR"}},
        span("4", "chat", parent="3", input_messages=lookup("Find it, clerk")["messages"]),
    ]
    (tmp_path / "spans").write_text("\n".join(json.dumps(one, indent=4) for one in spans))
    assert read(tmp_path / "spans") == [[("Where is order A-1?", [("get_order", "failed")])]]


def test_jaegers_export(tmp_path):
    tags = [{"key": "gen_ai.input.messages", "type": "string", "value": json.dumps(MESSAGES)}]
    one = {"traceID": "t", "spanID": "1", "operationName": "chat", "startTime": 1, "references": [], "tags": tags}
    (tmp_path / "spans").write_text(json.dumps({"data": [{"traceID": "t", "spans": [one], "processes": {}}]}))
    assert read(tmp_path / "spans") == [[("Where is order A-1?", [("get_order", "answered")])]]


def test_a_message_of_an_unknown_role_is_not_passed_over(imported):
    output, cases = imported([lookup("Fine"), {"messages": [{"role": "caller", "content": "Hello"}, *MESSAGES]}])
    assert ([case.turns for case in cases], "1  broken" in output) == ([["Fine"]], True)


def test_a_session_joins_turns_whose_history_the_provider_keeps(tmp_path):
    spans = [
        span("1", "chat", "b", conversation_id="s", input_messages=chat("Hello")["messages"]),
        span("2", "chat", "a", conversation_id="s", input_messages=MESSAGES[:1], output_messages=MESSAGES[1:2]),
        span("3", "chat", "a", input_messages=MESSAGES[2:]),
    ]
    (tmp_path / "spans").write_text(json.dumps(spans))
    assert read(tmp_path / "spans") == [[("Hello", []), ("Where is order A-1?", [("get_order", "answered")])]]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(MESSAGES),
        json.dumps({"count": 1, "data": [{"history": MESSAGES}]}, indent=2).replace("\n", "\r\n"),
        json.dumps({"first": {"messages": json.dumps(MESSAGES)}}),
        json.dumps({"request": {"messages": MESSAGES}, "response": {"choices": [{"message": {"role": "assistant"}}]}}),
        "\n".join(map(json.dumps, MESSAGES)),
        "\n\n".join(json.dumps({"sessionId": 7, "message": message}) for message in MESSAGES),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_layouts(tmp_path, text, encoding):
    (tmp_path / "log.json.gz").write_bytes(gzip.compress(text.encode(encoding)))
    assert read(tmp_path / "log.json.gz") == [[("Where is order A-1?", [("get_order", "answered")])]]


def test_interleaved_messages_are_told_apart_by_their_conversation(tmp_path):
    rows = [message | {"conversation_id": id} for message in MESSAGES for id in "ab"]
    (tmp_path / "rows.json").write_text(json.dumps(rows))
    assert read(tmp_path / "rows.json") == [[("Where is order A-1?", [("get_order", "answered")])]] * 2


@pytest.mark.parametrize("indent", [None, 1])
def test_a_document_too_large_to_hold_is_streamed(tmp_path, monkeypatch, indent):
    monkeypatch.setattr(records, "LARGEST", 700)
    logs = [lookup(f"Order {number}") for number in range(40)]
    (tmp_path / "log").write_text(json.dumps({"about": {"a": 1}, "data": logs, "next": None}, indent=indent))
    assert [said for [(said, _)] in read(tmp_path / "log")] == [f"Order {number}" for number in range(40)]
    (tmp_path / "log").write_text(json.dumps([chat(*["Hello"] * 99)], indent=indent))
    with pytest.raises(UsageError, match="one conversation is over"):
        read(tmp_path / "log")


def test_a_broken_line_loses_only_itself(imported, tmp_path):
    (tmp_path / "cut.jsonl").write_text(f'{{"messages": [\n{json.dumps(lookup())}\n{{"level": "info"}}\n')
    output, [_] = imported(tmp_path / "cut.jsonl")
    assert f"broken or cut short (at {tmp_path}/cut.jsonl:1)" in output
    assert f"can be imported (at {tmp_path}/cut.jsonl:3)" in output


@pytest.mark.parametrize(
    ("data", "error"),
    [
        (b'[\n{"messages": [],}\n]', "bad.json:2: not valid JSON"),
        (b"", "holds no conversation"),
        (b"\x0a\xff\x01\x80", "is not UTF-8"),
        (b"[" * 100_000, "nested too deeply"),
    ],
    ids=range(4),
)
def test_a_bad_file_is_named_and_nothing_is_written(repo, cli, tmp_path, data, error):
    (tmp_path / "bad.json").write_bytes(data)
    done = cli("import", FILES / "openai.json", tmp_path / "bad.json")
    assert (done.exit_code, error in done.output) == (2, True), done.output
    assert not (repo.root / ".agent-evals").exists()


@given(st.sampled_from(RECORDED), st.randoms(use_true_random=False), st.sampled_from([None, 3, "x", [], {}, [1], "[{"]))
def test_any_value_may_be_wrong(tmp_path_factory, path, random, wrong):
    from scanner.config.schema import Config
    from scanner.importer import import_cases
    from scanner.model.contract import Contract

    values = [value for _, value in records.records(path, Skips())]
    holder, key = values, random.randrange(len(values))
    while isinstance(holder[key], dict | list) and holder[key] and random.random() < 0.9:
        holder = holder[key]
        key = random.choice(list(holder)) if isinstance(holder, dict) else random.randrange(len(holder))
    holder[key] = wrong
    damaged = tmp_path_factory.getbasetemp() / "damaged.jsonl"
    damaged.write_text("\n".join(map(json.dumps, values)))
    try:
        done = import_cases([damaged], Contract(), Config(), [])
    except UsageError as error:
        assert str(damaged) in str(error)
    else:
        assert done.drafts or done.skips or done.usable


def test_sorting_spans_takes_work_in_proportion():
    def steps(count):
        spool, ticks = Spool(), []
        for number in range(count):
            spool.add(str(number), number)
        spool._database.set_progress_handler(lambda: ticks.append(1), 100)
        assert sum(len(parts) for session in spool.sessions() for parts in session) == count
        return len(ticks)

    assert steps(1000) < 15 * steps(100)
