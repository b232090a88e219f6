import json
from urllib.parse import quote

from hypothesis import given
from hypothesis import strategies as st

from scanner import log

HOSTILE = st.lists(st.sampled_from(["::", ":", "##[", "#", "[", "error", " ", "\t", "\n", "\r", "\x1b", "\xa0"])).map(
    "".join
)


@given(HOSTILE | st.text())
def test_no_text_becomes_a_workflow_command(text):
    printed = log.inert(text)
    assert "##[" not in printed
    assert "\x1b" not in printed
    assert not any(line.lstrip().startswith("::") for line in printed.splitlines())


def test_json_keeps_its_meaning_without_commands(capsys):
    log.say_json({"reply": "##[error]\n::error::"})
    printed = capsys.readouterr().out
    assert (json.loads(printed), "##[" in printed) == ({"reply": "##[error]\n::error::"}, False)


def test_a_secret_is_hidden_in_its_usual_spellings_and_before_cutting():
    log.hide('to/ken "42"')
    for spelling in ('to/ken "42"', quote('to/ken "42"'), json.dumps('to/ken "42"'), "dG8va2VuICI0MiI="):
        assert log.REDACTED in log.redact(spelling)
    assert "to/" not in log.excerpt('12345 to/ken "42"', limit=10)
