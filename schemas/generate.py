"""Write the JSON Schemas in this folder from the models. Run it with `make schemas`."""

import json
from pathlib import Path
from typing import Any, get_args

from pydantic.json_schema import GenerateJsonSchema

from scanner.cases.store import CaseFile
from scanner.config.schema import ConfigFile
from scanner.config.target import TargetType, format_of
from scanner.model.base import Json
from scanner.model.report import Report
from scanner.report.saved import ALWAYS_WRITTEN

FOLDER = Path(__file__).parent


class Plain(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


class Saved(Plain):
    """A later release may add keys."""

    def model_schema(self, schema: Any) -> Json:
        return {key: value for key, value in super().model_schema(schema).items() if key != "additionalProperties"}

    def field_is_required(self, field: Any, total: bool) -> bool:
        return field["type"] != "computed-field" and super().field_is_required(field, total)


class Written(Plain):
    """What people may type, which is more than what the models keep."""

    def str_schema(self, schema: Any) -> Json:
        return super().str_schema(schema) | {"type": ["string", "number"]}

    def function_before_schema(self, schema: Any) -> Json:
        kept = super().function_before_schema(schema)
        match schema["function"]["function"].__name__:
            case "_listed":
                return {"anyOf": [kept, kept["items"], {"type": "null"}]}
            case "_depth":
                return {"anyOf": [kept, {"enum": ["off", False]}]}
            case "_check_headers":
                return kept | {"additionalProperties": {"type": ["string", "number", "boolean"]}}
        return kept


class Configured(Written):
    """In a config, a key may be left empty, and any value may come from a variable."""

    def model_field_schema(self, schema: Any) -> Json:
        field = super().model_field_schema(schema)
        default = {"default": field.pop("default")} if "default" in field else {}
        return self.get_union_of_schemas([field, {"type": "null"}]) | default

    def generate_inner(self, schema: Any) -> Json:
        generated = super().generate_inner(schema)
        if schema["type"] in ("int", "float", "bool", "literal"):
            return {"anyOf": [generated, {"type": "string", "pattern": r"\$\{[A-Za-z_]"}]}
        return generated


def schemas() -> dict[str, str]:
    """The text of each file, by name."""
    config = ConfigFile.model_json_schema(schema_generator=Configured)
    _add_own_keys(config["$defs"])
    cases = CaseFile.model_json_schema(schema_generator=Written)
    report = Report.model_json_schema(schema_generator=Saved, mode="serialization")
    report["required"] = ["format", "gate", "changes", "coverage", "results"]
    result = report["$defs"]["Result"]
    result["required"] = sorted({*result["required"], *ALWAYS_WRITTEN})
    named = {"config": config, "cases": cases, "report": report}
    return {f"{name}.schema.json": _text(schema, f"agent-evals {name}") for name, schema in named.items()}


def _add_own_keys(definitions: Json) -> None:
    """Each format declares its own keys of `target`, and several may share a name."""
    target = definitions["TargetConfig"]
    target["additionalProperties"] = False
    for kind in get_args(TargetType):
        own = format_of(kind).Keys.model_json_schema(schema_generator=Configured)
        definitions |= own.get("$defs", {})
        for key, schema in own["properties"].items():
            said = f"{kind}: {schema.pop('description', 'optional.')}"
            listed = target["properties"].setdefault(key, schema)
            if listed.get("default") != schema.get("default"):
                listed.pop("default", None)
            listed["description"] = f"{listed.get('description', '')} {said}".strip()


def _text(schema: Json, title: str) -> str:
    return json.dumps({"$schema": Plain.schema_dialect, **schema, "title": title}, indent=2) + "\n"


if __name__ == "__main__":
    for name, text in schemas().items():
        (FOLDER / name).write_text(text)
