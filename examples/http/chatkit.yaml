# A ChatKit server. The calls are read as openai/openai-cs-agents-demo reports them; ChatKit itself shows none.
target:
  url: http://localhost:8000/chatkit
  first:
    body:
      type: threads.create
      params:
        input: &input {content: [{type: input_text, text: "{{message}}"}], attachments: [], inference_options: {}}
  keep: {thread: "[type=thread.created].thread.id"}
  body: {type: threads.add_user_message, params: {thread_id: "{{thread}}", input: *input}}
  reply_field: "[type=thread.item.done].item[type=assistant_message].content.*.text"
  tool_calls_field: "data.events[type=tool_call]"
  tool_results_field: "data.events[type=tool_output]"
  call_fields: {name: content, arguments: metadata.tool_args, result: metadata.tool_result}
