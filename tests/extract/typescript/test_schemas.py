"""Schemas that are not written with an imported zod."""

import pytest

TYPEBOX = """
    import { Type } from "@sinclair/typebox";
    const shape = Type.Object({
      city: Type.String({ description: "Where.", minLength: 2 }),
      days: Type.Optional(Type.Integer({ default: 3 })),
      units: Type.Array(Type.Union([Type.Literal("c"), Type.Literal("f")])),
    });
"""
VALIBOT = """
    import * as v from "valibot";
    const shape = v.object({
      city: v.pipe(v.string(), v.trim(), v.minLength(2), v.description("Where.")),
      days: v.optional(v.pipe(v.number(), v.integer()), 3),
      units: v.array(v.picklist(["c", "f"])),
    });
"""
MINIFIED_USE = """
    var shape = o({ city: s().min(2).describe("Where."), days: n().int().default(3), units: a(e(["c", "f"])) });
"""
INLINED_4 = """
    function W(name, init) { return function (definition) { init(this, definition) } }
    var S = W("ZodString", () => {}), N = W("ZodNumber", () => {}), E = W("ZodEnum", () => {});
    var A = W("ZodArray", () => {}), O = W("ZodObject", () => {});
    function make(C, type, rest) { return new C({ type, ...rest }) }
    var s = () => make(S, "string"), n = () => make(N, "number"), o = (shape) => make(O, "object", { shape });
    var a = (element) => make(A, "array", { element });
    var e = (values) => make(E, "enum", { entries: Object.fromEntries(values.map((v) => [v, v])) });
"""
INLINED_3 = """
    var K;
    (function (k) { for (const n of ["String", "Number", "Enum", "Array", "Object"]) k[n] = "Zod" + n })(K || (K = {}));
    class T {}
    T.create = (shape) => new T({ shape: () => shape, typeName: K.Object });
    var o = T.create, s = () => new T({ typeName: K.String }), n = () => new T({ typeName: K.Number });
    var a = (type) => new T({ type, typeName: K.Array }), e = (values) => new T({ values, typeName: K.Enum });
"""


@pytest.mark.parametrize(
    "source",
    [TYPEBOX, VALIBOT, INLINED_4 + MINIFIED_USE, INLINED_3 + MINIFIED_USE],
    ids=["typebox", "valibot", "inlined-zod-4", "inlined-zod-3"],
)
def test_each_dialect_gives_the_same_schema(scan, source):
    [tool] = scan({"a.js": source + 'server.addTool({ name: "weather", parameters: shape });'}).tools
    assert not tool.partial
    assert tool.required == ["city", "units"]
    assert tool.properties == {
        "city": {"type": "string", "description": "Where.", "minLength": 2},
        "days": {"type": "integer", "default": 3},
        "units": {"type": "array", "items": {"type": "string", "enum": ["c", "f"]}},
    }
