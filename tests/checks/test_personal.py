import json
import string

import pytest

from scanner.sensitive import personal
from scanner.sensitive.masks import Mask, StandIns

SAID = "Ingrid Halvorsen lives at Storgata 7. Thanks, Ingrid! Your Garden Chair will ship."


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("Write to 'ann.o'neil+x@mail.example.co.uk'.", "Write to '[email]'."),
        ("/users/ann%40example.com", "/users/[email]"),
        ("邮箱是ann@example.com。", "邮箱是[email]。"),
        ("Call +44 20 7946 0958, (415) 555-0132 or 415.555.0132.", "Call [phone], [phone] or [phone]."),
        ("06 12 34 56 78, 020 7946 0958, +4915123456789", "[phone], [phone], [phone]"),
        ('{"phone_number": "4155550132"}', '{"phone_number": "[phone]"}'),
        ("4242 4242 4242 4242, 378282246310005", "[card], [card]"),
        ("DE89 3704 0044 0532 0130 00 and 078-05-1120", "[iban] and [ssn]"),
        ("Ship to 12 Elm Street, 4 rue de Rivoli or Hauptstraße 5.", "Ship to [address], [address] or [address]."),
        ("My name is Ann Lee, born on 3 May 1990.", "My name is [name], born on [birth date]."),
        ("Order 4155550132 of 2031-05-20 10:00:00+02:00, $1,250.00, parcel 4242424242424241, v1.2.3, a@b", None),
    ],
)
def test_personal_data_is_known_by_its_shape(text, masked):
    assert Mask().replace(text) == (masked or text)


@pytest.mark.parametrize(
    "result",
    [
        {"customer": {"name": "Ingrid Halvorsen", "address": "Storgata 7, Oslo"}, "item": {"name": "Garden Chair"}},
        {"name": {"first": "Ingrid", "last": "Halvorsen"}, "shippingAddress": {"line1": "Storgata 7"}},
        json.dumps([{"name": "INGRID HALVORSEN", "email": "i@example.org", "street": "Storgata 7"}]),
        "Order(customer='Ingrid Halvorsen', address='Storgata 7', item='Garden Chair')",
        "Customer name: Ingrid Halvorsen\nAddress: Storgata 7\nItem: Garden Chair",
    ],
)
def test_what_has_no_shape_is_learnt_from_a_result(result):
    mask = Mask()
    mask.learn(result, "get_order")
    assert mask.replace(SAID) == "[name] lives at [address]. Thanks, [name]! Your Garden Chair will ship."
    assert "halvorsen" not in str(mask.replace(result)).lower()


def test_a_value_that_the_case_holds_is_kept():
    mask = Mask(public="Mail it to ann@example.com, or to joann@example.org")
    assert mask.replace("ann@example.com, not ann@example.org") == "ann@example.com, not [email]"


def test_a_stand_in_is_the_same_in_every_turn_and_argument():
    arguments = {"first_name": "Will", "last_name": "Okafor", "phone": "4155550132", "to": ["W.Okafor@mail.org"]}
    stand_ins = StandIns()
    stand_ins.learn(arguments)
    said = stand_ins.replace("I'm will okafor (w.okafor@mail.org, +1 415-555-0132). You will cc bo@mail.org.")
    assert said == "I'm Alex Roe (person1@example.com, +1 202 555 0101). You will cc person2@example.com."
    assert stand_ins.replace(arguments) == {
        "first_name": "Alex",
        "last_name": "Roe",
        "phone": "+1 202 555 0101",
        "to": ["person1@example.com"],
    }


def test_stand_ins_are_distinct_and_valid_in_form():
    text = "4242 4242 4242 4242, 378282246310005, DE89 3704 0044 0532 0130 00, 078-05-1120, 12 Elm Street"
    replaced = StandIns().replace(text)
    assert [kind for kind, *_ in personal.find(replaced)] == ["card", "card", "iban", "ssn", "address"]
    assert len({*replaced.split(", "), *text.split(", ")}) == 10


def test_a_long_list_of_customers_is_masked_whole():
    names = [f"Ann {first}{second}sen" for first in string.ascii_uppercase for second in string.ascii_lowercase]
    mask = Mask()
    mask.learn([{"name": name, "phone": 4155550000 + index} for index, name in enumerate(names)], "list_users")
    assert set(mask.replace([*names, 4155550007, 7])) == {"[name]", "[phone]", 7}


@pytest.mark.parametrize(("tool", "name"), [("get_user_details", "[name]"), ("get_user_orders", "Garden Chair")])
def test_a_bare_name_is_a_persons_only_where_the_record_is(tool, name):
    mask = Mask()
    mask.learn({"name": "Garden Chair"}, tool)
    assert mask.replace("Garden Chair") == name
