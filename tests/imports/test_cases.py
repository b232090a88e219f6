"""Which conversations become cases, and what those say."""

import random

from aiohttp import web

from scanner.effects import Effects
from scanner.run.safety import why_sandbox_needed
from tests.imports.logs import FILES, calls_of, chat, lookup

WORDS = ["parcel", "box", "gift", "lamp", "chair", "coat", "late", "lost", "stuck", "slow", "urgent", "sister"]


def many(count, seed=1):
    chance = random.Random(seed)
    return [lookup(f"{' '.join(chance.sample(WORDS, 5))} A-1") for _ in range(count)]


def refund(words, **arguments):
    return chat(words, ("issue_refund", {"order_id": "A-1", "amount": 5, **arguments}, "done"))


def test_each_reason_to_skip_is_counted(shop, imported):
    picture = lookup()
    picture["messages"][0]["content"] = [{"type": "text", "text": "This one"}, {"type": "image_url", "image_url": {}}]
    output, cases = imported(
        [
            lookup(reward=0),
            lookup(metadata={"feedback": "thumbs_down"}),
            lookup(result={"error": "no such order"}),
            chat("Where is A-1?", ("get_order", {"order_id": "A-1"})),  # Logged before the error came.
            chat("Hello"),
            chat("Track it", ("track_parcel", {}, "ok")),
            chat("Where is it?", ("get_order", {"number": 1}, "ok")),
            lookup(previous_response_id="resp_1"),
            picture,
        ]
    )
    assert cases == []
    for reason in (
        "2  marked as unsuccessful",
        "its calls failed (`get_order`",
        "no tool was called",
        "`track_parcel`",
    ):
        assert reason in output
    assert all(reason in output for reason in ("do not fit", "previous_response_id", "a picture"))


def test_a_few_are_kept_and_a_rare_enum_value_is_among_them(shop, imported):
    common = [refund(f"Refund A-1, the {word} one, 5 dollars") for word in WORDS] * 3
    rare = chat(
        "Hello",
        "A refund of A-1 please",
        "To my bank",
        ("issue_refund", {"order_id": "A-1", "amount": 5, "to": "bank"}, 1),
    )
    _, cases = imported([*many(300), *common, rare])
    assert [case.tool for case in cases] == ["get_order"] * 3 + ["issue_refund"] * 3
    assert [("issue_refund", {"order_id": "A-1", "amount": 5, "to": "bank"})] in map(calls_of, cases)


def test_customers_who_differ_only_in_numbers_are_one_case(imported):
    assert len(imported([lookup(f"Where is order A-{number}?") for number in range(50)])[1]) == 1


def test_a_second_import_adds_nothing_in_any_order_and_keeps_a_persons_work(shop, imported, cli):
    path = shop.root / ".agent-evals/cases/get_order.yaml"
    own = "# Ours.\ntool: get_order\ncases:\n  - id: mine  # Keep.\n    turns: [Hi]\n    expect: {forbid: [x]}\n"
    shop.write({".agent-evals/cases/get_order.yaml": own})
    logs = many(100)
    _, cases = imported(logs)
    assert set(own.splitlines()) <= set(path.read_text().splitlines())
    edited = path.read_text().rpartition("  - id:")[0].replace(cases[1].turns[0], "In my own words, A-1")
    path.write_text(edited)
    output, kept = imported(logs[::-1])
    assert (path.read_text(), "Added 0 cases" in output) == (edited, True)
    assert cli("update").exit_code == 0
    assert [(case.id, case.turns) for case in imported(logs)[1][:3]] == [(case.id, case.turns) for case in kept]
    assert sum(case.id.startswith("imported") for case in imported(logs, "--per-tool", 5)[1]) == 4


def test_only_what_the_conversation_settles_is_checked(imported):
    arguments = {"cart": "C-77", "sku": "S-12", "day": "2027-01-03", "count": 2, "limit": 10, "title": "Blue lamp"}
    arguments |= {
        "summary": "The customer is keen on a speedy purchase",
        "buyer": {"last_name": "Okafor", "id": "S-12"},
    }
    steps = [("search_items", {}, [{"sku": "S-12"}]), ("create_cart", {}, {"cart": "C-77"})]
    _, cases = imported([chat("I want 2 of the blue lamp by tomorrow", *steps, ("add_item", arguments, "ok"))])
    assert calls_of(cases[0]) == [
        ("create_cart", {}),
        ("add_item", {"sku": "S-12", "count": 2, "title": {"fuzzy": "Blue lamp"}}),
    ]
    assert cases[0].facts == {"count": 2, "title": "Blue lamp"}


def test_people_are_replaced_alike_in_turns_facts_and_arguments(imported, repo):
    words = "hi its priya, call 415-555-2671, card 4111 1111 1111 1111, PRIYA@corp.io. I'm Dana Okafor, her aunt."
    arguments = {"phone": "4155552671", "card": "4111111111111111", "email": "priya@corp.io"}
    log = chat(words, ("update_contact", arguments, "ok"), "Who am I?", ("get_user", {}, {"first_name": "Priya"}))
    output, cases = imported([log])
    written = output + "".join(path.read_text() for path in repo.root.rglob("*.yaml"))
    assert not [value for value in ("priya", "2671", "4111", "corp.io", "okafor") if value in written.lower()]
    [(_, expected)] = calls_of(cases[-1])
    assert expected.keys() == arguments.keys()
    assert all(value in cases[-1].turns[0] for value in expected.values())
    assert cases[-1].facts == expected


def test_a_name_is_found_however_its_accents_and_keys_are_stored(imported):
    found = {"last_name": "Mu\u0308ller", "first_name": "Zo\u00eb"}
    _, [case] = imported([chat("For Zoe\u0308 M\u00fcller", ("get_user", {}, found))])
    assert case.turns == ["For Alex Roe"]


def test_made_up_customers_and_fixtures_may_be_kept(repo, imported):
    repo.write({".agent-evals/config.yaml": "fixtures: {email: qa@corp.io}"})
    assert imported([lookup("I am qa@corp.io, not x@corp.io")])[1][0].turns == [
        "I am qa@corp.io, not person1@example.com"
    ]
    assert imported([lookup("Mail y@corp.io")], "--keep-personal")[1][1].turns == ["Mail y@corp.io"]


def test_no_secret_is_written(repo, imported):
    key = "sk-" + "a8Fq2LmZ0pXw" * 3
    output, [case] = imported(
        [
            lookup(f"My key is {key}"),
            chat("It is hunter22", ("get_account", {"password": "hunter22"}, "ok")),
            chat("Use 4821", ("get_account", {"pin": 4821}, "ok")),
            chat("Show A-1", ("get_token", {"api_key": key, "order": "A-1"}, "ok")),
        ],
        "--keep-personal",
    )
    assert ("3  it holds a secret" in output, calls_of(case)) == (True, [("get_token", {"order": "A-1"})])


def test_words_that_led_to_a_write_are_not_said_where_writes_are_real(imported):
    log = chat("A-1 is not what I hoped", ("get_order", {}, "ok"), "Yes", ("issue_refund", {}, "ok"))
    _, [led, plain, _] = imported([log, chat("Where is my parcel now?", ("get_parcel", {}, "ok"))])
    assert (bool(why_sandbox_needed(led, Effects())), why_sandbox_needed(plain, Effects())) == (True, None)


def test_a_dry_run_prints_a_patch(repo, cli):
    done = cli("import", FILES / "openai.json", "--dry-run")
    assert not (repo.root / ".agent-evals").exists()
    repo.write({"cases.patch": done.stdout.encode()})
    repo.git("apply", "cases.patch")
    assert "Added 0 cases" in cli("import", FILES / "openai.json").output


def test_the_cases_pass_on_a_like_agent_and_fail_on_a_broken_one(shop, imported, cli, serve):
    arguments = {"order_id": "A-1001", "amount": 42, "reason": "It arrived dented", "email": "person1@example.com"}

    async def agent(request):
        is_first = len((await request.json())["messages"]) == 1
        name, given = ("get_order", {"order_id": "A-1001"}) if is_first else ("issue_refund", arguments)
        return web.json_response({"reply": "Done.", "tool_calls": [{"name": name, "arguments": given}]})

    imported(FILES / "genai-pydantic-ai.jsonl")
    run = ("run", "--target-url", serve(agent), "--sandboxed")
    assert cli(*run).exit_code == 0
    arguments["amount"] = 420
    assert cli(*run).exit_code == 1
