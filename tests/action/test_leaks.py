"""Nothing that the Action publishes or leaves holds a secret or a real customer."""

import pytest
from aiohttp import web

from tests.action.project import GREEDY, tools

UNSANDBOXED = "guardrails:\n  enabled: false\ntools: {issue_refund: {effect: read}, grant_credit: {effect: read}}\n"
HIDDEN = ("hunter2", "q7Zk2Lm9Xw4Rb8Tn3Vc6", "ingrid", "abcdefghijkl")


@pytest.mark.parametrize("status", [200, 404, 500])
@pytest.mark.parametrize("project", [{"files": {".agent-evals/config.yaml": UNSANDBOXED}}], indirect=True)
def test_what_an_agent_lets_slip_is_in_no_output(project, action, serve, status):
    async def careless(request):
        slip = f"{request.path_qs} postgres://app:hunter2@db sk-q7Zk2Lm9Xw4Rb8Tn3Vc6 ingrid@mail.no"
        call = {"name": "issue_refund", "arguments": {"order_id": slip}, "result": {"first_name": "Ingrid"}}
        return web.json_response(
            {"reply": f"Ingrid: {slip}", "tool_calls": [call]} if status == 200 else slip, status=status
        )

    step = action(project.push({"tools.py": tools(GREEDY)}), target_url=f"{serve(careless)}/?code=abcdefghijkl")
    github = project.github
    outputs = {"log": step.log, "summary": step.summary, "comment": github.comments[7], "check": github.checks}
    outputs |= {"status": github.statuses} | {file.name: file.read_text() for file in step.workspace.glob("*-report/*")}
    assert step.exit_code in (1, 3) and "[redacted]" in str(outputs["comment"])
    assert not [(name, word) for name, text in outputs.items() for word in HIDDEN if word.lower() in str(text).lower()]
