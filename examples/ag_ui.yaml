# An AG-UI endpoint.
target:
  type: ag_ui
  url: https://preview.example.com/agent
  headers:
    Authorization: Bearer ${PREVIEW_TOKEN}
  body:
    forwardedProps: {locale: en-GB}
