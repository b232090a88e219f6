"""What the names from `typing`, the standard library and Pydantic mean in JSON Schema."""

from scanner.model.base import Json

_SIMPLE: list[tuple[str, Json]] = [
    ("str StrictStr LiteralString constr", {"type": "string"}),
    ("int StrictInt conint", {"type": "integer"}),
    ("float StrictFloat confloat FiniteFloat", {"type": "number"}),
    ("bool StrictBool", {"type": "boolean"}),
    ("PositiveInt", {"type": "integer", "exclusiveMinimum": 0}),
    ("NonNegativeInt", {"type": "integer", "minimum": 0}),
    ("PositiveFloat", {"type": "number", "exclusiveMinimum": 0}),
    ("NonNegativeFloat", {"type": "number", "minimum": 0}),
    ("Decimal", {"anyOf": [{"type": "number"}, {"type": "string"}]}),
    ("bytes", {"type": "string", "format": "binary"}),
    ("datetime AwareDatetime NaiveDatetime", {"type": "string", "format": "date-time"}),
    ("date", {"type": "string", "format": "date"}),
    ("time", {"type": "string", "format": "time"}),
    ("timedelta", {"type": "string", "format": "duration"}),
    ("UUID UUID4", {"type": "string", "format": "uuid"}),
    ("Path FilePath DirectoryPath", {"type": "string", "format": "path"}),
    ("EmailStr", {"type": "string", "format": "email"}),
    ("SecretStr", {"type": "string", "format": "password"}),
    ("AnyUrl HttpUrl AnyHttpUrl", {"type": "string", "format": "uri", "minLength": 1}),
    ("BaseModel", {"type": "object", "properties": {}}),
    ("NoneType", {"type": "null"}),
    ("Any object JsonValue TypeVar", {}),
]
SIMPLE = {name: schema for names, schema in _SIMPLE for name in names.split()}
ARRAYS = {"list", "List", "Sequence", "MutableSequence", "Iterable", "Collection", "deque", "conlist"}
SETS = {"set", "Set", "frozenset", "FrozenSet"}
MAPS = {"dict", "Dict", "Mapping", "MutableMapping", "OrderedDict", "defaultdict"}
TRANSPARENT = {"Annotated", "Required", "NotRequired", "ReadOnly", "Final", "SkipValidation", "SerializeAsAny"}
JSON_TYPES = {str: "string", bool: "boolean", int: "integer", float: "number", type(None): "null"}
LIMITS = {
    "gt": "exclusiveMinimum",
    "ge": "minimum",
    "lt": "exclusiveMaximum",
    "le": "maximum",
    "multiple_of": "multipleOf",
    "min_length": "minLength",
    "max_length": "maxLength",
    "min_items": "minLength",
    "max_items": "maxLength",
    "pattern": "pattern",
}
