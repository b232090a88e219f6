import pytest

from scanner.config.schema import Config
from scanner.effects import seems_to_read, with_effect
from scanner.model.contract import Tool

READS = """
get_order getOrderID list-refund-requests search lookup_customer look_up_order check_order_status find_user_by_email
jira_get_issue jira_search git_status git_diff web_search read_file get_store_credit calculate_refund faq_lookup_tool
get_new_messages think calculator current_time multiply
"""
WRITES = """
issue_refund get_or_create_user search_and_delete check_out checkIn findAndReplace get_order_and_refund read_write_file
mark_read mark_as_read update_status set_info create_list_item add_search_filter save_search fetch_then_send
execute_query mailing_list_add list_item_for_sale git_commit check_flight_in empty_list_items toggle_read_status
read_and_summarize_then_trash get_and_burn_token trash_search_results
"""
UNKNOWN = "query query_database mailing_list getaway get_and_shred_token get_new_api_key write_todos 検索 123"


def effect(name, description="", annotations=None, config=None, **properties):
    tool = Tool(
        name=name, description=description, annotations=annotations or {}, parameters={"properties": properties}
    )
    return with_effect(tool, config).known_effect


@pytest.mark.parametrize("name", [*READS.split(), "Search the web", "Read a file's content"])
def test_a_leading_read_verb_reads(name):
    assert effect(name) == "read"


@pytest.mark.parametrize("name", WRITES.split())
def test_a_write_verb_writes(name):
    assert effect(name, "Get it.") == "write"


@pytest.mark.parametrize("name", [*UNKNOWN.split(), ""])
def test_doubt_is_unknown_and_stored_as_a_write(name):
    tool = with_effect(Tool(name=name), None)
    assert (tool.effect, tool.effect_unknown) == ("write", True)


@pytest.mark.parametrize(
    ("name", "annotations", "expected"),
    [
        ("convert", {"readOnlyHint": True}, "read"),
        ("get_token", {"readOnlyHint": False}, "write"),
        ("get_token", {"destructiveHint": True}, "write"),
        ("get_token", {"needs_approval": True}, "write"),
        ("convert", {"readOnlyHint": "true"}, "unknown"),
    ],
)
def test_annotations_outrank_the_name(name, annotations, expected):
    assert effect(name, annotations=annotations) == expected


def test_the_config_outranks_annotations():
    config = Config(tools={"get_token": {"effect": "write"}})
    assert effect("get_token", annotations={"readOnlyHint": True}, config=config) == "write"


@pytest.mark.parametrize(
    ("name", "description", "expected"),
    [
        ("get_new_api_key", "Rotate the API key for an account.", "write"),
        ("get_replacement_card", "Block card and ship a replacement", "write"),
        ("get_label", "Get a shipping label and charge the customer's card.", "write"),
        ("get_key", "Returns a key, invalidating the old one.", "write"),
        ("get_key", "Get a key. This revokes the old one.", "write"),
        ("get_key", "Get a key. The old one will be revoked.", "write"),
        ("read_inbox", "Read the inbox. Also marks messages as read.", "write"),
        ("fetch_job", "Use this tool to claim the next job.", "write"),
        ("find_slot", "Finds flights and books the cheapest.", "write"),
        ("check_guest", "Check in a guest.", "write"),
        ("get_order", "Order a replacement.", "write"),
        ("get_boarding_pass", "Checks the passenger in and returns the pass.", "write"),
        ("get_refund", "Get a refund for an order.", "unknown"),
        ("get_refund", "Get a refund by its id.", "read"),
        ("get_discount", "Give the customer a 10% discount.", "unknown"),
        ("get_code", "Get a one-time code. It is sent by SMS.", "unknown"),
        ("get_order", "Get an order. Tells whether it is shipped. Items are ordered by price.", "read"),
        ("list_item", "List an item for sale", "unknown"),
        ("compute_payroll", "Compute and disburse salaries.", "unknown"),
        ("get_voucher", "Conjure up a voucher.", "unknown"),
        ("get_refund", "Procesa el reembolso.", "unknown"),
        ("get_card", "查询并冻结银行卡", "unknown"),
        ("weather", "Get the weather.", "unknown"),
        ("sql_query", "Query the database.", "unknown"),
        ("write_todos", "Create a task list for this session.", "unknown"),
        ("get_order", "Order details, by id.", "read"),
        ("get_order", "Look up an order. Call this before you cancel or refund it.", "read"),
        ("get_order", "Get an order. Does not change or delete anything. Set `full` for its items.", "read"),
        ("get_order", "Get an order.\n\nArgs:\n    id: Delete the leading #.", "read"),
        ("get_order", "Obtiene un pedido.", "read"),
        ("get_refund_policy", "Explains when we refund an order.", "read"),
        ("list_tickets", "Lists open and closed tickets, comments and updates.", "read"),
        ("web_search", "A tool that performs a web search.", "read"),
        ("order_status", "Returns where an order is.", "read"),
        ("academic_search", "Search academic papers and research.", "read"),
        ("email_search", "Search through emails.", "read"),
        ("email_summary", "Email a summary to the customer.", "write"),
        ("getWeather", "Today's weather.", "read"),
        ("get_plan", "Detailed subscription view.", "read"),
        ("get_review", "Appeal a decision.", "unknown"),
        ("academic_search", "", "unknown"),
    ],
)
def test_the_description_must_agree(name, description, expected):
    assert effect(name, description) == expected


@pytest.mark.parametrize(
    ("properties", "expected"),
    [
        ({"method": {"enum": ["GET", "DELETE"]}}, "write"),
        ({"method": {"anyOf": [{"enum": ["get", "post"]}, {"type": "null"}]}}, "write"),
        ({"method": {"type": "string", "default": "GET"}}, "write"),
        ({"request": {"properties": {"httpMethod": {"type": "string"}}}}, "write"),
        ({"action": {"enum": ["list", "clear_all"]}}, "write"),
        ({"mark_as_read": {"type": "boolean"}}, "write"),
        ({"sql": {"type": "string"}}, "unknown"),
        ({"method": {"enum": ["GET", "HEAD"]}}, "read"),
        ({"method": {"enum": ["card", "transfer"]}, "follow_redirects": {"type": "boolean"}}, "read"),
    ],
)
def test_so_must_the_parameters(properties, expected):
    assert effect("fetch_page", "Fetch a page.", **properties) == expected


def test_arithmetic_reads():
    number = {"type": "number"}
    assert effect("add", "Add two numbers.", a=number, b=number) == "read"
    assert effect("add", "Adds a and b.", a=number, b=number) == "read"
    assert effect("multiply", "Multiply the width by the height.", width=number, height=number) == "read"
    assert effect("add", "Add funds.", amount=number) == effect("add", "Add it to the cart.", n=number) == "write"


def test_a_tool_that_half_says_that_it_reads_is_left_to_be_confirmed():
    described = {"weather": "Get the weather.", "get_order": "Get an order.", "vault": "Seals it.", "pay": "Get paid."}
    described |= {"get_top_funds": "Highest-scored live funds.", "get_cart": "Creates a cart."}
    tools = [with_effect(Tool(name=name, description=text), None) for name, text in described.items()]
    assert [tool.name for tool in tools if seems_to_read(tool)] == ["weather", "get_top_funds"]
