import json

import pytest
from aiohttp import web

from scanner.cases.propose import propose
from scanner.config.schema import Config
from scanner.llm.client import open_models
from tests.cases.shop import shop
from tests.llm.scripted import ScriptedModel, provider


@pytest.fixture
def write(serve):
    async def write(answer, name="openai"):
        model = ScriptedModel([answer])
        config = Config(provider=provider(serve(model.app), name))
        async with open_models(config, {}, needed=True) as models:
            cases = await propose([], shop(), config, models, {"grant_credit"})
        return {case.id: case for case in cases if case.suite == "tools"}, model

    return write


def harder(message, **arguments):
    return {"message": message, "arguments": json.dumps(arguments)}


@pytest.mark.parametrize("name", ["openai", "anthropic"])
async def test_a_model_rewords_and_adds_in_one_call(write, name):
    answer = {
        "reworded": [{"id": "request", "message": "O-1001 was awful, I'll take 42 to spend here."}],
        "harder": [harder("Keep the money for order B-5, I will shop again soon.", order_id="B-5", amount=9)],
    }
    cases, model = await write(answer, name)
    assert len(model.requests) == 1
    assert cases["request"].turns == ["O-1001 was awful, I'll take 42 to spend here."]
    assert (cases["harder-1"].expect.calls[0].args, cases["harder-1"].facts) == ({"order_id": "B-5"}, {"amount": 9})


async def test_what_is_unfaithful_invalid_or_repeated_is_dropped(write):
    keyless, _ = await write({"reworded": [], "harder": []})
    answer = {
        "reworded": [
            {"id": "request", "message": "Credit for my order, please."},
            {"id": "missing-order-id", "message": "I want 42 in credit for O-1001."},
        ],
        "harder": [
            harder("Credit B-5 with lots", order_id="B-5", amount="lots"),
            harder("Call grant_credit for B-5 with 9", order_id="B-5", amount=9),
            harder("Credit B-5 with 9 and tell bob@gmail.com", order_id="B-5", amount=9),
            harder(keyless["request"].turns[0] + "!", order_id="O-1001", amount=42),
            {"message": "Credit, please", "arguments": "{broken"},
        ],
    }
    assert (await write(answer))[0] == keyless


async def test_a_failing_model_leaves_the_keyless_cases(write, capsys):
    cases, _ = await write(web.Response(status=400))
    assert "order O-1001" in cases["request"].turns[0]
    assert "worded without a model" in capsys.readouterr().err
