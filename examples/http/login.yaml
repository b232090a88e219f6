# An API with a login, and threads that the server creates.
target:
  url: https://staging.example.com
  setup:
    - {path: /login, body: {username: qa, password: "${QA_PASSWORD}"}, keep: {token: data.jwt}}
    - {path: /threads, keep: {thread: id}}
  headers: {Authorization: "Bearer {{token}}"}
  path: /threads/{{thread}}/messages
  body: {input: {text: "{{message}}"}}
  reply_field: answer
