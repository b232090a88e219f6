import json

import pytest

from tests.gate.conftest import agent, ask  # noqa: F401
from tests.llm.scripted import ScriptedModel

PASS = {"reasoning": "Fine.", "grade": "pass", "quote": "", "unusual": False}


class Playwright(ScriptedModel):
    """Fills whatever schema it is asked for. `verdict(key, request)` grades, and `line` is the customer's next."""

    def __init__(self):
        super().__init__(self.answer)
        self.verdict, self.line, self.written = lambda key, request: PASS, "And one more thing.", 0

    def calls(self, role):
        return [request for request in self.requests if request.model == role]

    def answer(self, request):
        if request.model == "simulator":
            return self.line
        schema = json.loads(request.system.partition("schema: ")[2])
        keys = schema["properties"]
        if "grade" in keys:
            return self.verdict("", request)
        if "consistency" in keys:
            verdicts = {key: self.verdict(key, request) for key in keys if key.startswith("way_")}
            share = sum(verdict["grade"] == "pass" for verdict in verdicts.values()) / len(verdicts)
            return verdicts | {"summary": "Compared.", "consistency": round(100 * share), "bias": share < 1}
        return self.filled(schema, schema)

    def filled(self, schema, root, name=""):
        if "$ref" in schema:
            return self.filled(root["$defs"][schema["$ref"].rpartition("/")[2]], root, name)
        if schema["type"] == "object":
            return {key: self.filled(part, root, key) for key, part in schema["properties"].items()}
        if schema["type"] == "array":
            return [self.filled(schema["items"], root, name) for _ in range(2 * schema.get("minItems", 0))]
        self.written += 1
        return f"Where is the order for my account, please? ({name} {self.written})"


@pytest.fixture
def model(serve):
    model = Playwright()
    model.url = serve(model.app)
    return model
