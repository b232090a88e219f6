"""What a schema takes apart and a person says as one: a name, an address, a sum of money."""

import re
from dataclasses import replace

from scanner.cases import words
from scanner.cases.values.value import Value, of_items
from scanner.cases.wording.amounts import counted
from scanner.cases.words import label_of
from scanner.model.words import listed

_ADDRESS = r"(new )?(address( line)?|street( address)?|city|state|zip( code)?|postal code|country)"


def _order_lines(value: Value) -> str | None:
    """Records of a thing and how many of it: `2 of "desk lamp" at $42 each`."""
    lines = []
    for fields in value.records:
        counts = [field for field in fields.values() if field.label == "quantity"]
        named = [field for field in fields.values() if field.kind in ("label", "id", "purpose", "title")]
        prices = [field.said for field in fields.values() if field.kind == "money"]
        if len(counts) != 1 or len(named) != 1 or len(fields) != 2 + len(prices[:1]):
            return None
        called = f"{named[0].noun or 'item'} {named[0].said}" if named[0].kind == "id" else named[0].said
        lines.append(counted(counts[0].said, called) + "".join(f" at {price} each" for price in prices))
    return listed(lines)


def joined(values: dict[str, Value]) -> dict[str, Value]:
    found: dict[str, Value] = {}
    for name, value in values.items():  # Of an object, nobody says the name.
        if lines := _order_lines(value):
            found[name] = replace(value, said=lines, kind="purpose", label=label_of(name))
        elif len(value.records) > 1 and all(len(record) == 1 for record in value.records):
            items = [field for record in value.records for field in record.values()]
            found[name] = replace(of_items(items), label=items[0].label, noun=items[0].noun)
        elif len(value.fields) == 1 and (value.is_either_end or value.fields.keys() <= {*words.split(name)}):
            # `old_date: {date: …}`
            found[name] = replace(next(iter(value.fields.values())), label=value.label)
        elif value.fields and value.fields.keys().isdisjoint([*values, *found]):
            found |= value.fields
        else:
            found[name] = value

    def named(pattern: str) -> list[str]:
        return [name for name in found if re.fullmatch(pattern, label_of(name))]

    def join(parts: list[str], between: str, like: Value) -> None:
        said = between.join(found.pop(part).said for part in parts)
        found[parts[0]] = replace(like, value=said, said=said)

    if len(parts := named(_ADDRESS)) > 2:
        join(parts, ", ", Value("", "", kind="address", label="address", noun="address"))
    if len(parts := named("latitude|longitude|lat|lon|lng|(coordinate )?[xy]|[xy] coordinate")) == 2:
        join(parts, ", ", Value("", "", kind="term", label="coordinates"))
    if len(cities := named(r"(\w+ )?city")) == len(countries := named(r"(\w+ )?country")) == 1:
        join(cities + countries, ", ", found[cities[0]])
    if len(parts := named("month") + named("year")) == 2 and found[parts[0]].said.isalpha():
        if days := named("day"):
            found[parts[0]] = replace(found[parts[0]], said=f"{found[parts[0]].said} {found.pop(days[0]).said},")
        join(parts, " ", Value("", "", kind="date" if days else "term", label="date" if days else "month"))
    if len(parts := named("(first|last)( name)?")) == 2:
        join(parts, " ", Value("", "", kind="person", label="full name"))
    if len(parts := named("(repo(sitory)? )?owner") + named("repo(sitory)?( name)?")) == 2:
        said = "/".join(str(found.pop(part).value) for part in parts)
        found[parts[0]] = Value(said, said, kind="id", label="repository", noun="repository")
    amounts = [name for name, value in found.items() if value.kind == "number" and value.label.endswith("weight")]
    if len(amounts) == len(units := named("units?")) == 1:
        found[amounts[0]] = replace(found[amounts[0]], said=f"{found[amounts[0]].value} {found.pop(units[0]).said}")
    sums, currencies = ([name for name, value in found.items() if value.kind == kind] for kind in ("money", "currency"))
    if [*map(label_of, sums)] == ["amount"]:  # Of a coin.
        currencies = currencies or [name for name in named("token( symbol)?|coin|asset") if found[name].said.isupper()]
    if len(sums) == len(currencies) == 1:
        found[sums[0]] = replace(found[sums[0]], said=f"{found[sums[0]].value} {found.pop(currencies[0]).said}")
    return found
