"""Both Google platforms. Their clients' types parse each request, refusing unknown fields, and write each reply."""

from fastapi import FastAPI, Request, Response
from google.cloud import ces_v1 as ces
from google.cloud import dialogflowcx_v3 as cx

ORDER = {"order_id": "A-1"}
app = FastAPI()


def written(message):
    return Response(type(message).to_json(message, use_integers_for_enums=False), media_type="application/json")


@app.post("/v3/{session:path}:detectIntent")
async def detect_intent(session: str, request: Request):
    asked = cx.DetectIntentRequest.from_json(await request.body())
    assert len(cx.SessionsClient.parse_session_path(session)["session"]) <= 36
    said, tool = asked.query_input.text.text, f"{session.partition('/sessions')[0]}/tools/1"
    result = cx.QueryResult(
        match={"intent": {"display_name": said}, "confidence": 0.5}, current_page={"display_name": "Start"}
    )
    if said == "show":
        result.response_messages = [{"tool_call": {"tool": tool, "action": "show_order", "input_parameters": ORDER}}]
    elif asked.query_input.tool_call_result.tool == tool:
        result.response_messages = [{"text": {"text": ["Shown."]}}]
    else:
        result.response_messages = [
            {"text": {"text": [f"Heard: {said}"]}},
            *[{"end_interaction": {}}] * (said == "bye"),
        ]
    if said == "get" and asked.response_view == cx.DetectIntentResponseView.DETECT_INTENT_RESPONSE_VIEW_FULL:
        use = cx.ToolUse(tool=tool, display_name="Orders", action="get_order", input_action_parameters={"": ORDER})
        use.output_action_parameters = {"200": {"status": "shipped"}}
        result.trace_blocks = [cx.TraceBlock(actions=[cx.Action(tool_use=use)])]
    if said == "billing":
        use = cx.ToolUse(tool=tool, action="get_order", input_action_parameters={"requestBody": ORDER})
        use.output_action_parameters = {"404": {"detail": "No such order."}}
        actions = {"shop": cx.Action(playbook_invocation={"display_name": said}), said: cx.Action(tool_use=use)}
        result.trace_blocks = [
            cx.TraceBlock(playbook_trace_metadata={"display_name": name}, actions=[action])
            for name, action in actions.items()
        ]
    return written(cx.DetectIntentResponse(query_result=result))


@app.post("/v1/{session:path}:runSession")
async def run_session(session: str, request: Request):
    asked = ces.RunSessionRequest.from_json(await request.body())
    assert asked.config.session == session
    assert asked.config.deployment == session.partition("/sessions/")[0] + "/deployments/d"
    [given] = asked.inputs
    shown = ces.ToolCall(id="2", tool="tools/2", display_name="show_order", args=ORDER)
    if given.text == "show":
        outputs, chunks = [ces.SessionOutput(tool_calls={"tool_calls": [shown]})], [ces.Chunk(tool_call=shown)]
    elif [response.id for response in given.tool_responses.tool_responses] == [shown.id]:
        outputs, chunks = [ces.SessionOutput(text="Shown.")], [ces.Chunk(tool_call=shown)]
    else:
        outputs, chunks = [ces.SessionOutput(text=f"Heard: {given.text}")], []
    if given.text == "bye":
        outputs.append(ces.SessionOutput(end_session={}))
    if given.text == "get":
        made = ces.ToolCall(id="1", toolset_tool={"tool_id": "get_order"}, display_name="Orders_get_order", args=ORDER)
        chunks = [
            ces.Chunk(tool_call=made),
            ces.Chunk(tool_response=ces.ToolResponse(id="1", response={"status": "shipped"})),
        ]
    messages = [ces.Message(chunks=chunks)]
    if given.text == "billing":
        made = ces.ToolCall(id="3", display_name="get_order", args=ORDER)
        failed = ces.ToolResponse(id="3", response={"error": "No such order."})
        messages = [
            ces.Message(role="shop", chunks=[ces.Chunk(agent_transfer={"display_name": "billing"})]),
            ces.Message(role="billing", chunks=[ces.Chunk(tool_call=made), ces.Chunk(tool_response=failed)]),
        ]
    outputs[-1].turn_completed = True
    outputs[-1].diagnostic_info = ces.SessionOutput.DiagnosticInfo(messages=messages)
    return written(ces.RunSessionResponse(outputs=outputs))
