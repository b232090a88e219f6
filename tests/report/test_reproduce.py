"""The commands in a real comment, run as printed."""

import json
import re
import shlex

from aiohttp import web


def tools(*names):
    schema = {"type": "object", "properties": {"order_id": {"type": "string"}}, "required": ["order_id"]}
    return json.dumps([{"name": name, "description": f"{name} by id.", "input_schema": schema} for name in names])


def cases(*ids):
    expect = {"calls": [{"tool": "get_order"}]}
    return json.dumps({"tool": "get_order", "cases": [{"id": id, "turns": [id], "expect": expect} for id in ids]})


async def cancels_everything(request):
    return web.json_response(
        {"reply": "Done.", "tool_calls": [{"name": "cancel_order", "arguments": {"order_id": "1"}}]}
    )


def test_each_printed_command_reproduces_its_failure(repo, serve, cli):
    config, stored = "my agent/.agent-evals/config.yaml", "my agent/.agent-evals/cases/get_order.yaml"
    repo.commit({config: "name: shop", stored: cases("deleted"), "tools.json": tools("get_order")})
    repo.git("checkout", "-qb", "change")
    repo.commit({stored: cases("added"), "tools.json": tools("get_order", "cancel_order")})
    flags = ["--config", config, "--target-url", serve(cancels_everything), "--sandboxed"]
    assert cli("check", "--base", "main", *flags, "-o", "r.json", "--markdown", "comment.md").exit_code == 1

    results = json.loads((repo.root / "r.json").read_bytes())["results"]
    origins = {one["case"]: one["definition"].get("origin", "committed") for one in results if one["blocking"]}
    assert set(origins.values()) == {"committed", "base", "proposed"}
    commands = map(shlex.split, re.findall("Reproduce: `agent-evals (.*)`", (repo.root / "comment.md").read_text()))
    by_case = {words[words.index("--case") + 1]: words for words in commands}
    assert by_case.keys() == origins.keys()
    for name in {origin: name for name, origin in origins.items()}.values():
        again = cli(*by_case[name], "--json")
        assert again.exit_code == 1
        assert [one["case"] for one in json.loads(again.stdout)["results"] if one["blocking"]] == [name]
