"""Frameworks that speak a format in a way of their own, each on its real server."""

import pytest

from tests.llm.scripted import ScriptedModel, call
from tests.targets.frameworks import running
from tests.targets.talk import ORDER, endings, talk

pytestmark = pytest.mark.heavy


@pytest.fixture
def model_url(serve):
    def clerk(request):
        if request.result:
            return f"Result: {request.result}"
        name = f"{request.prompt}_order"
        return call(name, **ORDER[1]) if name in request.tools else "Hello."

    return f"{serve(ScriptedModel(clerk).app)}/v1"


async def check_approval(**config):
    for approval, ended in [(None, "paused"), ("approve", "answered"), ("reject", "denied")]:
        turn, *after = await talk("cancel", *["Hi"] * bool(approval), approval=approval, sandboxed=True, **config)
        assert (endings(turn), turn.calls[0].needed_approval) == ([("cancel_order", ended)], True), config
        assert ("Result: cancelled" in turn.text) == (approval == "approve")
        assert not any(later.calls for later in after)


async def test_adk_and_agno_behind_ag_ui(model_url):
    with running("adapters", model_url) as url:
        for path in ("/adk", "/adk_outcome", "/agui"):
            await check_approval(type="ag_ui", url=url, path=path)
        [broken] = await talk("break", type="ag_ui", url=url, path="/agui")
        [handed_over] = await talk("billing", type="ag_ui", url=url, path="/adk")
    assert endings(broken) == [("break_order", "failed")]
    assert [(made.name, made.handoff) for made in handed_over.calls] == [("transfer_to_agent", True)]


async def test_langgraph_for_javascript(model_url):
    with running("langgraph_js", model_url) as url:
        await check_approval(type="langgraph", url=url)
        broken, delegated = await talk("break", "delegate", type="langgraph", url=url)
    assert endings(broken) == [("break_order", "failed")]
    outer, inner = delegated.calls
    assert (inner.name, inner.result, inner.parent) == ("refund_order", "refunded", outer.id)
