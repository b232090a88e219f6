import pytest

from scanner.config.schema import Config
from scanner.effects import effect_of, seems_to_read
from scanner.model.contract import Tool

READS = """
get_order getOrderID list-refund-requests search lookup_customer look_up_order check_order_status find_user_by_email
jira_get_issue jira_search git_status git_diff web_search read_file get_store_credit calculate_refund faq_lookup_tool
"""
WRITES = """
issue_refund get_or_create_user search_and_delete check_out checkIn findAndReplace get_order_and_refund read_write_file
mark_read mark_as_read update_status set_info create_list_item add_search_filter save_search fetch_then_send query
query_database execute_query mailing_list mailing_list_add list_item_for_sale getaway git_commit check_flight_in
empty_list_items toggle_read_status read_and_summarize_then_trash get_and_burn_token trash_search_results 検索 123
"""


@pytest.mark.parametrize("name", [*READS.split(), "Search the web", "Read a file's content"])
def test_a_leading_read_verb_reads(name):
    assert effect_of(name, {}, Config()) == "read"


@pytest.mark.parametrize("name", [*WRITES.split(), ""])
def test_any_doubt_writes(name):
    assert effect_of(name, {}, Config()) == "write"


@pytest.mark.parametrize(
    ("name", "annotations", "effect"),
    [
        ("convert", {"readOnlyHint": True}, "read"),
        ("get_token", {"readOnlyHint": False}, "write"),
        ("get_token", {"destructiveHint": True}, "write"),
        ("get_token", {"needs_approval": True}, "write"),
        ("convert", {"readOnlyHint": "true"}, "write"),
    ],
)
def test_annotations_outrank_the_name(name, annotations, effect):
    assert effect_of(name, annotations, Config()) == effect


def test_the_config_outranks_annotations():
    config = Config(tools={"get_token": {"effect": "write"}})
    assert effect_of("get_token", {"readOnlyHint": True}, config) == "write"


@pytest.mark.parametrize(
    ("name", "description", "effect"),
    [
        ("academic_search", "Search academic papers and research.", "read"),
        ("xSearch", "Searches posts. Send nothing private.", "read"),
        ("browser_list_pages", "List all open pages.", "read"),
        ("get_token_and_burn", "Get a token and burn it.", "write"),
        ("academic_search", "", "write"),
        ("trash_search_results", "Throw the results away.", "write"),
        ("save_search", "Search again each night.", "write"),
        ("flight_search", "Finds flights and books the cheapest.", "write"),
        ("stale_search", "Find stale rows to delete.", "write"),
        ("sql_query", "Query the database.", "write"),
        ("browser_check", "Check a checkbox.", "write"),
    ],
)
def test_a_description_only_suggests_a_read(name, description, effect):
    assert effect_of(name, {}, Config()) == "write"
    assert seems_to_read(Tool(name=name, description=description)) == (effect == "read")
