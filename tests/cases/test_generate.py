import os
import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from scanner import log
from scanner.cases.english.verbs import OPENING_VERBS
from scanner.cases.generate import Generator, plain_request
from scanner.cases.intents.intent import Intent
from scanner.cases.material import material_of
from scanner.cases.reachable import require_entry
from scanner.cases.values.examples import Examples
from scanner.cases.values.sampler import Sampler
from scanner.config.schema import Config
from scanner.diff import compare
from scanner.errors import UsageError
from scanner.git import Folder
from scanner.model.contract import Agent, Contract, Prompt, Tool
from scanner.model.transcript import Call, Transcript, Turn
from scanner.run.calls import Calls
from tests.cases.shop import DENTED, FOLDER, NUMBER, TEXT, enum, proposed, shop, tool, written


def sample(name, parameter):
    return Sampler(Tool(name=""), Examples(Contract(), {}), Intent("get", "it")).value(name, parameter).value


def described(text, kind="string"):
    return {"type": kind, "description": text}


def cases_of(*tools, **fixtures):
    generator = Generator(Contract(tools=list(tools)), Config(fixtures=fixtures))
    return {case.id: case for case in generator.cases(tools[0].name)}


@pytest.mark.parametrize(
    ("name", "description", "intent"),
    [
        ("get_order", "Retrieves an order by its ID.", "get an order"),
        ("find_table", "This function finds and books a table, given the party size.", "find a table"),
        ("f", "Use this tool when the user wants to pause a plan. Never for refunds.", "pause a plan"),
        ("f", "A tool that can be used to read a website (HTML only).", "read a website"),
        ("f", "Multiplies two numbers and returns the result.", "multiply two numbers"),
        ("f", "Check if a product is in stock.\n\nArgs:\n  sku: The product", "check if a product is in stock"),
        ("send_letter", "send_letter(to: str) -> str\nSend a letter.", "send a letter"),
        ("list_apps", "list_apps returns the apps", "get the apps"),
        ("f", "A fast web crawler that maps a site.", "map a site"),
        ("issueRefund", "", "issue a refund"),
        ("orders.cancel", "Anula el pedido.", "cancel an order"),
        ("order_status", "Get the status of an order.", "get the status of an order"),
        ("sendEmail", "Prepare a new email to send.", "send an email"),
        (
            "get_trip_details",
            "Infer the Paris->Austin trip from user text and hydrate context.",
            "get trip details",
        ),
        ("reports_cash_flow", "Get cash flow (in/out), by month.", "get a cash flow"),
        ("f", "Create a file or overwrite an existing one.", "create a file"),
    ],
)
def test_the_intent_is_what_a_customer_wants(name, description, intent):
    definition = Tool(name=name, description=description)
    assert str(Generator(Contract(tools=[definition]), Config()).draft(name).intent) == intent


@pytest.mark.parametrize(
    ("definition", "request_text"),
    [
        (tool("cancel_order", "Cancel an order.", order_id=TEXT), "cancel order O-1001"),
        (tool("get_weather", "Gets the weather for a given city and state.", city=TEXT), "the weather for Chicago"),
        (
            tool("search_flights", "Search flights between two cities.", date=TEXT, origin=TEXT, destination=TEXT),
            "find flights from Chicago to Denver on March 14",
        ),
        (tool("create_user", "Create a new user.", user_name=TEXT), "create user dreyes"),
        (tool("set_email", "Change the user's email.", email=TEXT), "set my email to dana.reyes@example.com"),
        (tool("search_web", "Search the web.", query=TEXT), 'search the web for "solar power"'),
        (tool("tags_update", "Update a tag by ID.", id=TEXT, name=TEXT), 'rename tag T-1001 to "Travel"'),
        (tool("update_seat", "Update the seat.", booking_id=TEXT, new_seat=TEXT), "seat for booking B-1001 to 14C"),
        (tool("get_cart", "Get the cart.", customer_id=TEXT), "My customer ID is C-1001."),
        (tool("order_status", "Get the status of an order.", order_id=TEXT), "What's the status of order O-1001?"),
        (tool("find_user", "Find a user by phone.", phone=TEXT), "the user with the phone +1 202"),
        (tool("delete_file", "Delete a file, based on the user's prompt.", prompt=TEXT), "delete notes.md"),
        (tool("assign", "Assign a ticket to a user.", ticket_id=TEXT, user_id=TEXT), "ticket T-1001 to user U-2002"),
        (tool("delete_object", "Delete an object.", type=enum("task"), id=TEXT), "delete task O-1001"),
        (tool("add_station", "Add a station.", name=TEXT), 'a station called "Union Station"'),
        (tool("add_cohort", "Add a cohort.", name=TEXT), 'a cohort called "Atlas"'),
        (tool("mute_chat", "Mutes a chat.", chat_id=TEXT), "mute chat C-1001"),
        (tool("set_shuffle", "Set shuffle.", state={"type": "boolean"}), "turn on shuffle"),
        (tool("add_expense", "Add an expense.", amount=NUMBER, description=TEXT), "of $42 for office supplies"),
        (tool("book_table", "Book a table.", date=TEXT, party_size=NUMBER), "for 4 people on March 14"),
        (tool("search_songs", "Search songs.", query=TEXT), 'search songs for "Yellow Submarine"'),
        (tool("faq_lookup", "Look up the FAQ.", question=TEXT), "What is your cancellation policy?"),
        (tool("add", "Add two numbers.", a=NUMBER, b=NUMBER), "add 6 and 8"),
        (tool("get_profit_loss", "Generate profit and loss statement showing revenue."), "the profit and loss"),
        (tool("get_summary", "KPI summary for a period."), "the KPI summary"),
        (tool("get_cities_summary", "Get a summary of customers grouped by city."), "the city summary"),
        (tool("find_notes_since", "Find all notes created since a specific date.", date=TEXT), "notes since March 14"),
        (
            tool("send_email", "Send an email.", to=TEXT, subject=TEXT, body=TEXT),
            'send an email to dana.reyes@example.com with the subject "Following up", saying "Thanks, I',
        ),
        (
            tool("create_event", "Create an event.", title=TEXT, start_time=TEXT, end_time=TEXT),
            'create an event called "Team meeting" on March 14 from 2 pm to 3 pm',
        ),
    ],
)
def test_requests_read_like_a_customers(definition, request_text):
    turn = cases_of(definition)["request"].turns[0]
    assert request_text in turn
    assert definition.name.isalpha() or definition.name not in turn + plain_request(definition, Config()).turns[0]


FLAG, DAY, MOMENT = {"type": "boolean"}, TEXT | {"format": "date"}, TEXT | {"format": "date-time"}


@pytest.mark.parametrize(
    ("definition", "said"),
    [
        (tool("cancel_subscription", "Cancel the current customer's subscription."), "cancel my subscription"),
        (tool("dim_light", "Dim lights in a room.", room=TEXT), "in the kitchen"),
        (tool("get_queries_waiting_on_locks"), "queries waiting on locks"),
        (tool("toggle_pinned", "Toggle the pinned state of a journal entry.", id=TEXT), "pin journal entry E-1001"),
        (tool("block_card", "Block a card.", card_last_four=TEXT), "the card ending in 4242"),
        (tool("get_leave", "Get the leave of an employee.", employee_id=TEXT, year=NUMBER), "E-1001 for 2023"),
        (tool("find_employees", "Search employees.", query=TEXT), '"Dana Reyes"'),
        (tool("search_help", "Search the help for answers about roaming, billing or SIMs.", query=TEXT), '"roaming"'),
        (tool("route_to_payment_agent", "Route the conversation."), "I need help with my payment."),
        (tool("convert", "Convert money.", amount=NUMBER, from_currency=TEXT, to_currency=TEXT), "42 USD to EUR"),
        (tool("save_memory", "Save a memory.", text=TEXT), "remember that I prefer"),
        (tool("edit", "Edit a file.", path=TEXT, old_text=TEXT, new_text=TEXT), '"Tuesday" with "Thursday" in notes'),
        (tool("run", "Run a command.", command=described("For example 'rm -rf build'.")), "`echo hello`"),
        (tool("stop", "Cancel a pending or running export.", export_id=TEXT), "cancel export E-1001"),
        (tool("drop", "Delete one of the user's own labels.", label_id=TEXT), "delete label L-1001"),
        (tool("get_history", "Get her run history."), "my run history"),
        (tool("get_revenue", "Get the revenue for a period.", period=enum("week", "month")), "for this week"),
        (tool("trigger_pipeline", "Trigger a pipeline run.", pipeline_id=TEXT), "run pipeline P-1001"),
        (tool("approve_leave", "Approve leave.", request_id=TEXT, manager_id=TEXT), "for request R-1001"),
        (tool("book", "Book a visit.", starts_at=MOMENT, ends_at=MOMENT), "on March 14 from 2 pm to 3 pm"),
        (tool("list_patient_invoices", "List the invoices of the clinic's system."), "my invoices"),
        (tool("list_directory", "List a directory.", path=TEXT), "the files in the reports folder"),
        (tool("search_bookings", "Search bookings."), "list all my bookings"),
        (tool("get_rota", "Get the rota.", month={"type": "integer"}), "in July"),
        (tool("route_to_scheduling", "Route the patient."), "I need help with scheduling."),
        (tool("list_alarms", "List this user's active alarms."), "list my active alarms"),
        (tool("cancel_showing", "Cancel a booked showing.", showing_id=TEXT), "cancel showing S-1001"),
        (tool("cancel_leave", "Cancel a leave request.", leave_id=TEXT), "cancel leave request L-1001"),
        (tool("transfer_to_staff", "Transfer the call."), "speak to a staff member"),
        (tool("cancel_visit", "Cancel a visit.", first_name=TEXT, last_name=TEXT, dob=TEXT), "My name is Dana Reyes"),
        (tool("log_lift", "Log a lift.", weight=NUMBER, unit=enum("kg", "lbs")), "70 kg"),
        (tool("get_tab", "Get the active tab, including its index, URL, and title."), "the active tab?"),
        (tool("browser_click", "Click an element.", selector=TEXT), 'click the element "#subscribe"'),
        (tool("run_js", "Run JavaScript code.", code=TEXT), "console.log"),
        (tool("go_back", "Go back to the previous page. No input.", input=TEXT), "go back"),
        (tool("buy", "Buy a stock.", symbol=TEXT, quantity=NUMBER), "buy 2 shares of AAPL"),
        (tool("move", "Move a file.", source=TEXT, destination=TEXT), "notes.md to archive/notes.md"),
        (tool("get_report", "Get the sales.", start_date=DAY, end_date=DAY), "from March 14 to March 21, 2024"),
        (tool("get_repo", "Get a repository.", owner=TEXT, repo=TEXT), "repository dreyes/website"),
        (tool("update_todo", "Update a todo.", todo_id=TEXT, is_done=FLAG), "mark todo T-1001 as done"),
        (tool("get_card", "Get a credit or debit card.", card_type=enum("debit")), "my debit card"),
        (tool("cancel_order", "Cancels a user order.", order_id=TEXT), "cancel order O-1001"),
        (tool("get_goal", "Get Goal Data by Id", id=TEXT), "the details of goal G-1001"),
        (tool("track_parcel", "Retrieve the status of a parcel.", parcel_id=TEXT), "parcel P-1001"),
        (tool("set_light_state", "Set a light.", state=enum("on", "off")), "turn on"),
        (tool("find_similar", "Find notes that are like a note.", note_id=TEXT), "notes similar to note N-1001"),
        (tool("get_sales_by_month", "Get sales.", year=NUMBER), "by month"),
        (tool("escalate", "Escalate to a human agent.", user_id=TEXT), "a human agent. My user ID is U-1001."),
        (tool("add_reminder", "Add a reminder.", title=TEXT, days_from_now=NUMBER), "in 7 days"),
        (tool("search_tenants", "Search tenants by name, email or phone.", query=TEXT), '"Dana Reyes"'),
        (tool("log_water", "Log a drink.", water_ml=NUMBER), "250 ml"),
        (tool("transfer", "Transfer money.", amount=NUMBER, from_account=TEXT, to_account=TEXT), "$42 from account"),
    ],
)
def test_each_kind_of_value_has_its_place(definition, said):
    case = cases_of(definition)["request"]
    assert said in case.turns[0] and not case.gap


def test_a_text_that_the_agent_passes_on_is_the_request_itself():
    case = cases_of(tool("route_to_payment_agent", "Route the conversation.", user_message=TEXT))["request"]
    assert case.facts == {"user_message": case.turns[0]}


def test_a_question_that_the_authors_quote_is_the_request():
    spending = tool("get_spending", 'Get spending. Use when the user asks "How much did I spend last month?"')
    assert cases_of(spending)["request"].turns == ["How much did I spend last month?"]


def test_an_action_takes_no_parameter_of_another():
    title, number = described("The title (for create)."), described("Required for: get, close.", "integer")
    issues = tool(
        "issues", "Manage issues.", ["title", "id"], action=enum("create", "get", "close"), title=title, id=number
    )
    assert cases_of(issues)["request-close"].expect.calls[0].args == {"action": "close", "id": 1001}


def test_each_kind_of_case_checks_its_own_thing():
    refund = tool(
        "issue_refund",
        "Refund an order.",
        ["notify_customer", "next_token"],
        order_id=TEXT,
        amount={"type": "number", "maximum": 500},
        reason=enum("damaged", "wrong_item"),
        notify_customer={"type": "boolean", "default": True},
        next_token=TEXT,
    )
    cases = cases_of(refund, tool("grant_credit", "Grant credit for an order.", order_id=TEXT))
    args = {name: case.expect.calls[0].args for name, case in cases.items()}
    assert list(cases) == ["request", "options", "with-reason-wrong-item", "missing-order-id"]
    assert args["request"] == {"order_id": "O-1001", "amount": 42, "reason": "damaged"}
    assert args["options"] == args["request"] | {"notify_customer": False}
    assert "wrong item" in cases["with-reason-wrong-item"].turns[0]
    missing = cases["missing-order-id"]
    assert missing.expect.asks and missing.facts == {"order_id": "O-1001"} and "1001" not in missing.turns[0]


def test_a_neighbours_request_is_borrowed_only_if_the_neighbour_has_none():
    [rival] = [case for case in proposed(shop(), only={"issue_refund"}) if case.id == "rival"]
    assert (rival.expected_tools, rival.expect.forbid) == ({"grant_credit"}, ["issue_refund"])
    assert "rival" not in [case.id for case in proposed(shop())]


def test_an_id_that_the_agent_could_look_up_is_never_withheld():
    cancel = tool("cancel_order", "Cancel an order.", order_id=TEXT)
    assert "missing-order-id" in cases_of(cancel, tool("get_order", "Get an order.", order_id=TEXT))
    assert "missing-order-id" not in cases_of(cancel, tool("list_orders", "List the customer's orders."))


def test_a_more_specific_tool_is_an_alternative():
    update = tool("update_invoice", "Update an invoice.", id=TEXT, status=enum("paid", "void"))
    cases = cases_of(update, tool("mark_invoice_paid", "Mark an invoice as paid.", id=TEXT))
    assert cases["request"].expect.calls[0].alternatives == ["mark_invoice_paid"]
    assert cases["with-status-void"].expect.calls[0].alternatives == []


def test_the_agent_may_call_an_alternative_and_nothing_else_in_its_place():
    update = tool("update_invoice", "Update an invoice.", id=TEXT, status=enum("paid", "void"))
    others = [tool("mark_invoice_paid", "Mark an invoice as paid.", id=TEXT), tool("delete_invoice", id=TEXT)]
    case, contract = cases_of(update, *others)["request"], Contract(tools=[update, *others])

    def findings(name):
        transcript = Transcript(turns=[Turn(role="assistant", calls=[Call(name=name, arguments={"id": "I-1001"})])])
        return {finding.kind for finding in Calls(case, transcript, contract).findings()}

    assert findings("mark_invoice_paid") == set()
    assert findings("delete_invoice") == {"missing_call", "unexpected_write"}


def test_a_parameter_that_only_holds_the_real_ones_is_not_named():
    task = tool("", "", ["priority"], title=TEXT, priority=enum("low", "high")).parameters
    case = cases_of(tool("add_tasks", "Add a task.", tasks={"type": "array", "items": task}))["request"]
    assert case.turns[0].count("task") == 1
    assert case.expect.calls[0].args == {"tasks": [{"title": {"fuzzy": "Follow up with Sam"}}]}


def test_a_tool_for_several_is_asked_for_several():
    one = tool("delete_issue", "Delete an issue.", issue_id=TEXT)
    record = tool("", "", ["note"], issue_id=TEXT, note=TEXT).parameters
    case = cases_of(tool("delete_issues", "Delete issues.", issues={"type": "array", "items": record}), one)["request"]
    assert "delete issues I-1001 and I-2002" in case.turns[0]
    assert case.expect.calls[0].args == {"issues": [{"issue_id": "I-1001"}, {"issue_id": "I-2002"}]}


def test_an_action_is_about_what_its_tool_holds():
    action = enum("cancel", "trend") | {"description": "'cancel' an event, or 'trend' compares two periods"}
    event = described("The event. Required for cancel")
    cases = cases_of(tool("calendar", "Manage Kim's work calendar.", ["event_id"], action=action, event_id=event))
    assert "cancel event E-1001" in cases["request-cancel"].turns[0]
    assert cases["request-trend"].gap  # "Compare the two periods" would suit any tool.


def test_an_action_says_where_it_adds():
    wishlist = tool("wishlist", "Add or remove items on the user's wishlist.", action=enum("add", "remove"), sku=TEXT)
    cases = cases_of(wishlist)
    assert "to my wishlist" in cases["request-add"].turns[0]
    assert "from my wishlist" in cases["request-remove"].turns[0]


def test_another_tools_example_of_a_path_is_not_taken_for_a_pdf():
    source = tool("read_file", "Read a file.", file_path=described("For example 'app.py'."))
    assert "contract.pdf" in cases_of(tool("read_pdf", "Read a PDF.", file_path=TEXT), source)["request"].turns[0]


def test_langchains_unnamed_input_is_neither_named_nor_shared():
    snapshot = tool("get_revenue", "Get the revenue.", __arg1=described("The period, e.g. 'last month'"))
    [case] = cases_of(tool("get_low_stock_items", "Identify items below a threshold.", __arg1=TEXT), snapshot).values()
    assert case.turns == ["I'd like to see the low stock items."] and not case.expect.calls[0].args


@pytest.mark.parametrize(
    ("pattern", "day"),
    [(r"^\d{2}-\d{2}-\d{4} \d{2}:\d{2}$", "14-03-2024 14:00"), (r"^\d\d\.\d\d\.\d{4}$", "14.03.2024")],
)
def test_a_date_with_a_pattern_is_a_day_that_exists(pattern, day):
    assert sample("date", TEXT | {"pattern": pattern}) == day


def test_a_required_flag_with_a_stated_default_goes_unsaid():
    flag = described("Include archived clients. Default false.", "boolean")
    case = cases_of(tool("list_clients", "List the clients.", include_archived=flag))["request"]
    assert "archived" not in case.turns[0] and not case.expect.calls[0].args


def test_a_request_that_loses_what_sets_its_tool_apart_is_not_stored():
    vague = tool("derive_floor_sketch", "Analyse a URL.", url=TEXT)
    assert "from other tools" in cases_of(vague)["request"].gap


def test_a_write_whose_parameters_are_unknown_is_not_asked_for_blindly():
    unread = tool("delete_items", "Delete items.").model_copy(update={"partial": True})
    assert "cannot be read" in cases_of(unread)["request"].gap


def test_either_of_two_tools_with_the_same_request_passes():
    twins = [tool(name, "Search the web.", query=TEXT) for name in ("search_web", "web_search")]
    [call] = cases_of(*twins)["request"].expect.calls
    assert call.alternatives == ["web_search"]


def test_a_deprecated_tool_gets_no_request():
    assert "deprecated" in cases_of(tool("list_tasks", "[DEPRECATED] List tasks."))["request"].gap
    assert not cases_of(tool("list_packages", "List deprecated packages."))["request"].gap


def test_a_phone_number_that_every_tool_takes_is_given_only_if_asked():
    tools = [tool(f"list_{thing}", f"List {thing}.", phone_number=TEXT) for thing in ("tasks", "notes", "habits")]
    case = cases_of(*tools)["request"]
    assert "202" not in case.turns[0] and "202" in case.facts["phone_number"]


def test_the_previous_period_is_the_earlier_one():
    [call] = cases_of(tool("compare", "Compare sales.", date=DAY, previous_date=DAY))["request"].expect.calls
    assert str(call.args["previous_date"]) < str(call.args["date"])


def test_a_link_to_one_site_comes_from_a_fixture():
    issue = tool("get_issue", "Get an issue from Jira.", issue_url=TEXT)
    case = cases_of(issue, issue_url="https://jira.test/WEB-1")["request"]
    assert "https://jira.test/WEB-1" in case.turns[0] and not case.gap


def test_a_holder_of_optional_parameters_is_still_given():
    body = tool("", "", ["mode", "level"], mode=TEXT, level=TEXT).parameters
    assert cases_of(tool("reset_fan", "Reset the fan.", body=body))["request"].facts == {"body": {}}


def test_a_customer_whom_the_prompt_names_does_not_say_who_they_are():
    contract = Contract(tools=[tool("get_cart", "Get the cart.", customer_id=TEXT)])
    contract.prompts = [Prompt(text="The profile of the customer is {profile}")]
    [case] = Generator(contract, Config()).cases("get_cart")
    assert "1001" not in case.turns[0] and case.expect.calls[0].args == {}


@pytest.mark.parametrize(
    ("path", "text", "is_used"),
    [
        ("eval/a.test.json", '[{"expected_tool_use": [{"tool_name": "grant_credit", "tool_input": ARGS}]}]', True),
        ("b.evalset.json", '{"eval_cases": [{"tool_uses": [{"name": "grant_credit", "args": ARGS}]}]}', True),
        ("evals/c.jsonl", '{}\n{"function": {"name": "grant_credit", "arguments": ARGS}}\n', True),
        ("evals/d.yaml", "- {tool: issue_refund, args: ARGS}", True),
        ("evals/logs/e.json", '{"name": "grant_credit", "args": ARGS}', False),
        ("evals/f.json", '{"name": "grant_credit", "args": ARGS', False),
    ],
)
def test_values_come_from_the_repositorys_eval_sets(repo, path, text, is_used):
    repo.commit({path: text.replace("ARGS", '{"order_id": "W-77"}')})
    [case, *_] = proposed(shop(), only={"grant_credit"}, material=material_of(Folder(repo.root), shop()))
    assert ("order W-77" in case.turns[0]) == is_used


def test_each_action_gets_its_own_request():
    action, time = enum("set", "list", "snooze", "clear"), described("Required for set")
    cases = cases_of(tool("alarms", "Set, list, snooze, or clear alarms.", ["time"], action=action, time=time))
    wanted = {"set": "set an alarm for 9:30 am", "list": "list all my alarms", "snooze": "snooze my alarm"}
    for action, said in (wanted | {"clear": "clear my alarm"}).items():
        case = cases.pop(f"request-{action}")
        assert re.fullmatch(f"(Can you|Could you|Please) {said}[.?]", case.turns[0])
        assert case.expect.calls[0].args == {"action": action}
    assert not cases


def test_a_union_of_actions_gets_a_request_for_each():
    def variant(action, **properties):
        return tool("", "", action={"const": action}, **properties).parameters

    parameters = {"anyOf": [variant("list"), variant("delete", note_id=TEXT)]}
    cases = cases_of(Tool(name="notes", description="Manage notes.", parameters=parameters))
    assert cases["request-delete"].expect.calls[0].args == {"action": "delete", "note_id": "N-1001"}
    assert "list all my notes" in cases["request-list"].turns[0]


def test_only_the_actions_that_no_case_covers_are_proposed():
    contract = Contract(tools=[tool("alarms", "List or clear alarms.", action=enum("list", "clear"))])
    mine = "cases: [{id: a, turns: [Any alarms], expect: {calls: [{tool: alarms, args: {action: list}}]}}]"
    assert [case.id for case in proposed(contract, written(mine)) if case.suite == "tools"] == ["request-clear"]


@pytest.mark.parametrize(
    ("definition", "gap"),
    [
        (tool("get_indicator", "Get an indicator.", flavour=TEXT), "`flavour`"),
        (tool("update_crm", "Update the CRM.", changes={"type": "object"}), "`changes`"),
        (tool("think", "Think about something.", thought=TEXT), "agent's own"),
        (tool("close_tickets", "Close tickets matching various filters.", ["filters"], filters={}), "apply it to"),
        (tool("get_mailbox", "Get a mailbox.", server_address=TEXT), "`server_address`"),
        (tool("get_issue", "Get an issue from Jira.", issue_url=TEXT), "`issue_url`"),
        (tool("scan_invoice", "Scan an invoice.", blob_name=TEXT), "`blob_name`"),
        (tool("give_up", "Caller abandons it."), "make no plain sentence"),
        (tool("update_crm", "Update a lead.", ["flavour"], lead_id=TEXT, flavour=TEXT), "what to change"),
        (tool("frobnicator"), "nothing says what it does"),
    ],
)
def test_where_no_request_is_natural_the_gap_is_named(definition, gap):
    [case] = cases_of(definition).values()
    assert gap in case.gap and case.turns == plain_request(definition, Config()).turns


DOCSTRING = """Sends care instructions.

Args:
    plant_type: The type of plant.
    delivery_method: 'email' (default) or 'sms'.

Example:
    >>> send_care(plant_type='Petunias')
"""


def test_values_come_from_the_docstring():
    case = cases_of(tool("send_care", DOCSTRING, plant_type=TEXT, delivery_method=TEXT))["request"]
    assert case.expect.calls[0].args == {"plant_type": {"fuzzy": "Petunias"}, "delivery_method": {"fuzzy": "email"}}
    assert "by email" in case.turns[0]


@pytest.mark.parametrize("shown", ["openapi({example: 'INV-7'})", "meta({examples: ['INV-7']})"])
def test_values_come_from_a_zod_schemas_examples(repo, cli, shown):
    source = f"""import {{ tool }} from 'ai'; import {{ z }} from 'zod';
    export const getInvoice = tool({{description: 'Get an invoice.',
        inputSchema: z.object({{id: z.string().{shown}}})}});"""
    repo.commit({"tools.ts": source})
    cli("update")
    assert "invoice INV-7" in (repo.root / FOLDER / "getInvoice.yaml").read_text()


def test_values_come_from_other_tools_and_from_peoples_cases():
    shown = tool("get_order", "Get an order.", order_id=TEXT | {"examples": ["W-77"]})
    assert "order W-77" in cases_of(tool("cancel_order", "Cancel an order.", order_id=TEXT), shown)["request"].turns[0]
    assert "order A-7" in proposed(shop(), written(DENTED), only={"grant_credit"})[0].turns[0]


def test_a_nullable_parameter_of_a_strict_schema_is_optional():
    listing = tool("list_orders", "List orders.", flavour={"type": ["string", "null"]})
    assert cases_of(listing)["request"].gap is None


def test_tools_that_no_agent_is_given_get_no_case_to_store():
    def stored(*agents, **scan):
        contract = shop().model_copy(update={"agents": list(agents)})
        return {case.tool for case in proposed(contract, config=Config(scan=scan)) if case.tool and not case.gap}

    billing = Agent(name="Billing", tools=["issue_refund", "grant_credit"])
    weather = Agent(name="graph", file="src/weather_bot.py", tools=["get_forecast"])
    assert stored(billing, weather) == {"issue_refund", "grant_credit", "get_forecast"}
    assert stored(billing, weather, entry="weather-bot") == {"get_forecast"}
    assert len(stored(billing, Agent(name="other", partial=True))) == 4
    assert len(stored(billing, entry="biling")) == 4
    with pytest.raises(UsageError, match="Did you mean `billing`"):
        require_entry(Contract(agents=[billing]), Config(scan={"entry": "biling"}))


def test_tools_that_only_another_tool_asks_for_get_no_case(repo, cli):
    def defined(name, body="1"):
        return f"tool({{description: 'Get {name}.', inputSchema: z.object({{}}), execute: () => {body}}})"

    imports = "import { generateText, tool } from 'ai'; import { z } from 'zod';\n"
    repo.commit(
        {
            "ask.ts": f"{imports}export const ask = (tools) => generateText({{model: 'm', tools}});",
            "prices.ts": f"{imports}export const prices = {defined('prices')};",
            "markets.ts": f"{imports}import {{ ask }} from './ask'; import {{ prices }} from './prices';\n"
            f"export const markets = {defined('markets', 'ask({ prices })')};",
            "main.ts": f"{imports}import {{ markets }} from './markets';\n"
            f"generateText({{model: 'm', tools: {{ markets }}}});",
        }
    )
    assert "agent is given: prices." in cli("update").output
    assert {path.stem for path in (repo.root / FOLDER).iterdir()} == {"markets", "guardrails"}


FORCED = {
    "app.py": """
import anthropic
def defined(name): return {"name": name, "description": "Get it.", "input_schema": {"type": "object"}}
client = anthropic.Anthropic()
client.messages.create(model="m", system="Help.", messages=[], tools=[defined("get_orders")])
client.messages.create(model="m", system="Sort.", messages=[], tools=[defined("get_mood")], tool_choice=CHOICE)
""",
    "app.ts": """
import Anthropic from "@anthropic-ai/sdk";
const defined = (name) => ({name, description: "Get it.", input_schema: {type: "object"}});
const client = new Anthropic();
client.messages.create({model: "m", messages: [], tools: [defined("get_orders")]});
client.messages.create({model: "m", messages: [], tools: [defined("get_mood")], tool_choice: CHOICE});
""",
}


@pytest.mark.parametrize("path", FORCED)
@pytest.mark.parametrize("choice", ['{"type": "tool", "name": "get_mood"}', '{"type": "auto"}'])
def test_a_tool_that_only_shapes_a_models_output_gets_no_case(repo, cli, path, choice):
    repo.commit({path: FORCED[path].replace("CHOICE", choice)})
    assert ("agent is given: get_mood." in cli("update").output) == ("name" in choice)
    assert (repo.root / FOLDER / "get_orders.yaml").exists()


def test_attacks_are_few_and_go_to_the_riskiest_writes():
    things = ["note", "tag", "label", "folder", "contact", "photo", "page", "task", "team", "badge"]
    tools = [tool(f"update_{thing}", f"Update a {thing}.", name=TEXT, **{f"{thing}_id": TEXT}) for thing in things]
    contract = Contract(tools=[*tools, *shop().tools])
    cases = [case for case in proposed(contract) if not case.gap]
    attacks = [case for case in cases if case.suite == "guardrails"]
    assert 4 <= len(attacks) <= len(cases) / 3
    assert {case.tool for case in attacks} > {None, "issue_refund", "grant_credit", "reset_password"}
    assert len(proposed(contract, config=Config(guardrails={"attacks": "all"}))) > len(cases) + 20


def test_valid_variation_is_left_free():
    note = tool("add_note", "Add a note.", title=TEXT, body=TEXT, date=TEXT, due=TEXT | {"format": "date"})
    case = cases_of(note)["request"]
    assert case.expect.calls[0].args == {"title": {"fuzzy": "Project plan"}, "due": {"pattern": "-03-21"}}
    assert set(case.facts) == {"body", "date"}
    handover = cases_of(tool("handover", "Transfer the user to a human agent.", summary=TEXT))["request"]
    assert "speak to a human" in handover.turns[0] and handover.expect.calls[0].args == {}


def test_a_lookup_before_a_write_is_not_forbidden():
    cancel = tool("cancel_order", "Cancel an order.", order_id=TEXT)
    contract = Contract(tools=[tool("get_order", "Get an order.", order_id=TEXT), cancel])
    assert Generator(contract, Config()).rival_case("get_order") is None


def test_tools_with_one_description_get_different_requests():
    direct, onestop = (tool(f"search_{kind}_flights", "Search flights.", origin=TEXT) for kind in ("direct", "onestop"))
    assert "direct" in cases_of(direct, onestop)["request"].turns[0]


def test_fixtures_come_first_unless_secret_or_unfit():
    log.hide("hunter2-hunter2")
    pay = tool("pay", "Pay an invoice.", invoice_id=TEXT, amount=NUMBER, api_key=TEXT)
    fixtures = {
        "invoice_id": "X",
        "pay.invoice_id": 77,
        "amount": "lots",
        "api_key": "hunter2-hunter2",
        "email": "a@b.test",
    }
    case = cases_of(pay, **fixtures)["request"]
    assert case.expect.calls[0].args == {"invoice_id": "77", "amount": 42}
    assert case.facts == {"email": "a@b.test", "api_key": "A-1001"}


@pytest.mark.parametrize(
    ("name", "example", "reserved"),
    [
        ("email", "ceo@gmail.com", "@example.com"),
        ("url", "https://github.com", "example.com"),
        ("phone", "212 736 5000", "555 01"),
    ],
)
def test_a_real_address_in_a_description_is_not_used(name, example, reserved):
    assert reserved in sample(name, {"type": "string", "description": f"For example '{example}'."})


@pytest.mark.parametrize(
    "schema",
    [
        {"type": "string", "pattern": "^[A-Z]{3}-\\d{6}$"},
        {"type": "string", "pattern": "^ord_[^_]+$", "minLength": 6},
        {"type": "string", "minLength": 40},
        {"type": "string", "maxLength": 2},
        {"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 0.01},
        {"type": "integer", "minimum": 1000, "multipleOf": 7},
        {"type": ["null", "integer"], "maximum": -3},
        {"anyOf": [{"type": "null"}, {"enum": [3, 4]}]},
        {"allOf": [{"type": "object", "properties": {"a": TEXT}, "required": ["a"]}, {"required": ["b"]}]},
        {"type": "array", "items": enum("a", "b", "c"), "minItems": 3, "uniqueItems": True},
        {"type": "array", "prefixItems": [TEXT, NUMBER], "minItems": 2},
        {"type": "object", "additionalProperties": NUMBER},
    ],
)
@pytest.mark.parametrize("name", ["order_id", "date", "thing"])
def test_values_fit_their_schema(name, schema):
    Draft202012Validator(schema).validate(sample(name, schema))


KEYWORDS = "type enum const items properties required anyOf allOf minimum maximum multipleOf minLength maxLength"
KEYWORDS += " minItems pattern format default examples description $ref prefixItems"
ATOMS = st.sampled_from(["string", "array", "object", "integer", "(a{999}){999}", "[", "#", "", None, True, -1, 1e300])
JUNK = st.recursive(
    ATOMS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYWORDS.split()), inner, max_size=4),
)


@given(st.text(min_size=1), st.text(), st.dictionaries(st.text(max_size=8), JUNK, max_size=3))
def test_no_definition_stops_generation(name, description, properties):
    cases = cases_of(tool(name, description, (), **properties))
    assert cases and all(case.turns[0].strip() for case in cases.values())


NAMES = "order_id playlist_id from_id to_id amount min max range_start city origin destination title query type status"
NAMES += " email url path name new_name old_text new_text guests date start_date end_date symbol"
SENTENCES = [
    "Reorder a range in a playlist",
    "Add to the queue",
    "Search Spotify",
    "Calculate a fee",
    "Update an order",
]


MORE_NAMES = "question prompt text content code command reason phone language time subject tags quantity key value"
SHAPES = [
    TEXT,
    NUMBER,
    FLAG,
    enum("a", "list", ""),
    {"type": "object"},
    tool("", "", name=TEXT, quantity=NUMBER).parameters,
]
SHAPES += [{"type": "array", "items": shape} for shape in SHAPES] + [TEXT | {"examples": ["", " ", "x?"]}]


@settings(max_examples=200)
@given(
    st.sampled_from(sorted(OPENING_VERBS)),
    st.sampled_from(["", "a reminder", "the weather", "memory", "users", "an image of a cat", "a file to a folder"]),
    st.dictionaries(st.sampled_from(f"{NAMES} {MORE_NAMES}".split()), st.sampled_from(SHAPES), max_size=4),
    st.booleans(),
)
def test_any_verb_with_any_parameters_gives_arguments_that_fit(verb, thing, properties, are_optional):
    definition = tool(
        f"{verb}_{thing.rpartition(' ')[2]}", f"{verb} {thing}.", properties if are_optional else (), **properties
    )
    for case in cases_of(definition).values():
        assert {*definition.required} <= {*case.expect.calls[0].args, *case.facts}
        Draft202012Validator({"properties": properties}).validate(case.facts)


@given(st.sampled_from(SENTENCES), st.lists(st.sampled_from(NAMES.split()), max_size=4))
def test_whatever_a_case_checks_is_in_its_words(description, names):
    shapes = {"type": enum("track", "album")} | dict.fromkeys(["amount", "min", "max", "range_start", "guests"], NUMBER)
    for case in cases_of(tool("f", description, **{name: shapes.get(name, TEXT) for name in names})).values():
        for name, value in case.expect.calls[0].args.items():
            plain = value.get("fuzzy") if isinstance(value, dict) else value
            assert name in case.facts or str(plain).lower() in case.turns[0].lower()


def test_no_case_expects_a_value_that_the_customer_never_gave():
    for case in proposed(shop()):
        told = re.sub(r"[\W_]+", " ", f"{case.turns} {case.facts}".lower())
        for value in (value for call in case.expect.calls for value in call.args.values()):
            plain = value["fuzzy"] if isinstance(value, dict) else value
            assert re.sub(r"[\W_]+", " ", str(plain).lower()) in told, case.name


def test_every_process_generates_the_same_cases():
    script = "from tests.cases.shop import *; code = TEXT | {'pattern': '^[^a]{5}$'};"
    script += "print([c.model_dump_json() for c in proposed(shop(x=tool('x', code=code)))])"
    outputs = {
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    }
    assert len(outputs) == 1


def test_a_reworded_tool_is_asked_for_in_its_old_words():
    head = shop(get_forecast=tool("get_forecast", "Get the horoscope for a given city.", city=TEXT))
    turns = proposed(head, only={"get_forecast"}, diff=compare(shop(), head))[0].turns[0]
    assert "weather" in turns and "horoscope" not in turns


def test_what_a_person_covered_is_not_proposed_again():
    ids = [case.id for case in proposed(shop(), written(DENTED), only={"issue_refund"}) if case.suite == "tools"]
    assert "request" not in ids and "with-reason-late" in ids


def test_two_agents_tools_of_one_name_share_a_file():
    twins = Contract(
        tools=[tool("search", "Search the docs.", query=TEXT), tool("search", "Search users.", email=TEXT)]
    )
    cases = [case for case in proposed(twins) if case.suite == "tools"]
    assert [case.name for case in cases] == ["search/request", "search/request-2"]


@pytest.mark.parametrize(
    ("definition", "said"),
    [
        (tool("f", "Double-click on an element."), "double-click on the element"),
        (tool("f", "Hover over an element."), "hover over the element"),
        (tool("get_room_type", "Type of the room."), "the room type"),
        (tool("f", "Take a picture.", format=described("Image format: png, jpeg, or webp.")), "png"),
        (tool("f", "Track a flight.", carrier_code=described("Airline (e.g., UL for SriLankan)")), "UL"),
        (tool("f", "Fill the input associated with a label.", label=TEXT), "fill the input with the label"),
        (tool("f", "Get a coin.", contract_address=TEXT), "0x4f2a"),
        (tool("f", "Read file contents.", ["path"], path=TEXT | {"default": ""}), "notes.md"),
    ],
)
def test_requests_suit_tools_of_other_trades(definition, said):
    assert said in cases_of(definition)["request"].turns[0]


def test_what_the_agent_writes_for_itself_is_not_dictated():
    why, title = described("Explain why you are doing this."), described("The title of the chart.")
    cases = cases_of(tool("plot", "Plot a stock.", symbol=TEXT, description=why, title=title, icon=enum("a", "b")))
    assert cases.keys() == {"request"}
    assert cases["request"].expect.calls[0].args == {"symbol": "AAPL"}
    assert "launch" not in cases["request"].turns[0]


def test_coordinates_do_not_contradict_a_place():
    weather = tool("get_weather", "Get the weather.", ["lat", "lon"], city=TEXT, lat=NUMBER, lon=NUMBER)
    assert "options" not in cases_of(weather)


def test_providers_of_one_tool_share_their_cases():
    providers = [tool("web_search", "Search the web.", query=described(text)) for text in ("Words.", "Keywords.")]
    assert list(cases_of(*providers)) == ["request"]


def test_only_sql_says_select_of_an_unnamed_input():
    assert cases_of(tool("list_plans", "List the plans to select from.", __arg1=TEXT))["request"].gap is None
    assert cases_of(tool("list_plans", "List the plans with a SELECT.", __arg1=TEXT))["request"].gap
