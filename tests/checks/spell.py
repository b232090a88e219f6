"""The ways in which servers echo a value, and a reader that undoes them without the product's help."""

import base64
import html
import json
from urllib.parse import quote, quote_plus, unquote

ECHOES = {
    "plain": str,
    "json": lambda text: json.dumps(text)[1:-1],
    "php": lambda text: json.dumps(text)[1:-1].replace("/", "\\/"),
    "go": lambda text: "".join(f"\\u{ord(sign):04x}" if sign in "&<>" else json.dumps(sign)[1:-1] for sign in text),
    "dotnet": lambda text: "".join(sign if sign.isalnum() else f"\\u{ord(sign):04X}" for sign in text),
    "every escape": lambda text: "".join(f"\\u{ord(sign):04x}" for sign in text),
    "python": lambda text: ascii(text)[1:-1],
    "url": quote,
    "form": quote_plus,
    "every percent": lambda text: "".join(f"%{byte:02x}" for byte in text.encode()),
    "html": html.escape,
    "entities": lambda text: "".join(sign if sign.isalnum() else f"&#x{ord(sign):X};" for sign in text),
}
ENCODINGS = {
    "upper": str.upper,
    "hex": lambda text: text.encode().hex(),
    "base64": lambda text: base64.b64encode(text.encode()).decode(),
    "basic": lambda text: base64.b64encode(f"user:{text}".encode()).decode(),
    "token": lambda text: base64.urlsafe_b64encode(f"u:{text}!".encode()).decode().rstrip("="),
    "shifted": lambda text: base64.b64encode(f"key:{text}".encode()).decode(),
}


def traces(text, output, length=10):
    """The stretches of `text` that the output holds, once both are stripped to letters and digits."""

    def bare(written):
        return "".join(filter(str.isalnum, written)).lower()

    wanted = bare(text)
    readings = {bare(output), bare(unquote(html.unescape(output)))}
    stretches = {wanted[start : start + length] for start in range(max(1, len(wanted) - length + 1))}
    return {stretch for stretch in stretches if any(stretch in reading for reading in readings)}
