import pytest

from scanner import log
from scanner.config.load import parse_config
from scanner.config.options import Options
from scanner.errors import UsageError

CLEAN = "target:\n  url: http://localhost:8000\n  sandboxed: true\nfixtures:\n  zip: 01234\n  country: NO\n"


def parse(text, env=None, **flags):
    return parse_config(text if isinstance(text, bytes) else text.encode(), "config.yaml", Options(**flags), env or {})


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("true", "yes"),
        f"---\n# ours\n{CLEAN}\nrun:\nscan:\n",
    ],
)
def test_a_file_as_people_save_it_reads_the_same(saved):
    assert parse(saved) == parse(CLEAN)
    assert parse(saved).fixtures == {"zip": "01234", "country": "NO"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "target:\n  url: x\n  sandbox: true\n",
            "config.yaml:3: unknown key `target.sandbox`. Did you mean `sandboxed`?",
        ),
        ("run:\n  fail_on: severe\n", "config.yaml:2: `run.fail_on`"),
        ("run:\n\tfail_on: low\n", "config.yaml:2:1: not valid YAML"),
        ("name: a\nname: b\n", "config.yaml:2:1: not valid YAML: `name` is given twice"),
        ("run:\n\tfail_on: low\n", "not tabs"),
        ("```yaml\nname: a\n```\n", "backticks"),
        ("name:\xa0a\nrun: {}\n", "no-break"),
        ("- target\n", "config.yaml:1: a config is"),
        ("target: http://localhost\n", "config.yaml:1: `target`"),
        (b"name: caf\xe9\n", "Save it as UTF-8"),
        ("[" * 100 + "]" * 100, "past the limit"),
        ("[" * 100_000, "nesting depth"),
        ("a: &a [*a]", "past the limit"),
        ("a0: &a0 [1, 1]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40)), "past the limit"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_fault_is_named_with_its_place(text, message):
    with pytest.raises(UsageError) as error:
        parse(text)
    assert message in str(error.value)


def test_variables_expand_and_unset_ones_are_recorded():
    config = parse("name: ${A}-${B:-b}-${C}\nrun: {concurrency: '${N}'}", {"A": "a", "B": "", "N": "7"})
    assert (config.name, config.unset, config.run.concurrency) == ("a-b-${C}", ["C"], 7)


def test_a_flag_replaces_a_value_before_it_is_expanded():
    assert parse("target: {url: '${PREVIEW}'}", target_url="http://localhost").unset == []


def test_the_baseline_speaks_as_the_target_does():
    config = parse("target: {type: openai, url: 'http://a', sandboxed: true}", baseline_url="http://b")
    assert (config.baseline.type, config.baseline.url, config.baseline.sandboxed) == ("openai", "http://b", False)


def test_credentials_are_hidden_and_addresses_are_not():
    text = "target: {url: '${URL}', headers: {X-Team: '${TEAM}', Authorization: Bearer typed-in, Accept: text/plain}}"
    parse(text, {"URL": "https://me:hunter22@example.com", "TEAM": "from-env", "SOME_API_KEY": "another-long-key"})
    assert log.redact("from-env typed-in hunter22 another-long-key").split() == [log.REDACTED] * 4
    assert log.redact("example.com text/plain") == "example.com text/plain"


def test_a_key_inside_the_address_is_hidden():
    parse(
        "", target_url="https://example.com/support-agent-preview-2/6f1c2a9e-0d44-4b7e-9a51?code=Zx81kQp07LmNw4Tr55Ab"
    )
    assert log.redact("6f1c2a9e-0d44-4b7e-9a51 Zx81kQp07LmNw4Tr55Ab support-agent-preview-2").count(log.REDACTED) == 2
