"""Advice names config keys. Where the form was used in their place, it must name the form's fields."""

TARGET_KEY, MODEL_KEY = "THE_TARGET_KEY_TYPED_IN_THE_PAGE", "THE_MODEL_KEY_TYPED_IN_THE_PAGE"

KEYS = {TARGET_KEY: "Target key", MODEL_KEY: "Model key"}
OF_TARGET = {
    "target.url": "Address",
    "target.type": "Format",
    "target.sandboxed: true": "It is sandboxed",
    "target.headers": "Headers",
    "target.model": "Target model",
    "target.reply_field": "Reply field",
    "target.tool_calls_field": "Tool calls field",
    "target.tool_calls": "Its replies show tool calls",
    "target.tool_calls: false": "Its replies show tool calls: unticked",
}
OF_MODEL = {
    "provider": "Provider",
    "provider.name": "Provider",
    "provider.api_key_env": "Model key",
    "provider.base_url": "Model server",
    "provider.models": "Model name",
    "provider.models.judge": "Model name",
}


def in_page(html: str, labels: dict[str, str]) -> str:
    for key, label in (labels | KEYS).items():
        html = html.replace(f"<code>{key}</code>", f"the form's <b>{label}</b>")
    return html


def in_text(text: str, labels: dict[str, str]) -> str:
    """No label needs escaping in any format."""
    for key, label in labels.items():
        text = text.replace(f"`{key}`", f"the field `{label}`")
    for variable, label in KEYS.items():
        text = text.replace(variable, label)
    return text
