"""The manual's examples are real."""

import re
import shlex
from pathlib import Path

import click
import pytest
import yaml

from scanner.cases import store
from scanner.cli import main
from scanner.config.load import parse_config
from scanner.config.options import Options
from scanner.config.schema import ConfigFile

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def examples(is_wanted):
    blocks = (
        (page, text) for page in PAGES for text in re.findall(r"^```yaml\n(.*?)^```", page.read_text(), re.S | re.M)
    )
    return [
        pytest.param(text, id=page.name)
        for page, text in blocks
        if is_wanted(set(map(str, yaml.safe_load(text) or ())))
    ]


@pytest.mark.parametrize("text", examples(lambda keys: keys & (ConfigFile.model_fields.keys() - {"name"})))
def test_a_config_example_loads(text):
    assert parse_config(text.encode(), "config.yaml", Options(), {}) != parse_config(b"", "config.yaml", Options(), {})


@pytest.mark.parametrize("text", examples(lambda keys: "cases" in keys))
def test_a_case_example_loads(text):
    assert store.parse(text.encode(), "cases.yaml")


@each_page
def test_commands_and_their_flags_exist(page):
    for name, rest in re.findall(
        r"(?:^|`|&& |- )agent-evals ([a-z-]+)((?: [^`#|\n]*)?)(?=`|#|$)", page.read_text(), re.M
    ):
        if name in ("report", "suite", "reads"):  # Names of the check run and status, and a sentence.
            continue
        command = main.get_command(click.Context(main), name)
        assert command, name
        known = {flag for parameter in command.params for flag in [*parameter.opts, *parameter.secondary_opts]}
        assert {word for word in shlex.split(rest.rstrip("\\ ")) if re.match(r"--?[a-z]", word)} <= {*known, "--help"}


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```|`[^`\n]*`", "", page.read_text(), flags=re.S | re.M)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_readme_shows_the_demos_comment(cli):
    def steady(text):
        return re.sub(r"`[0-9a-f]{7}`|--base \w+|:\d{4,5}/|[\d.]+ s$", "", text, flags=re.M).strip()

    shown = re.search(r"<!-- demo -->\n(.*)<!-- /demo -->", (ROOT / "README.md").read_text(), re.S)[1]
    assert "regression" in shown
    assert steady(re.sub(r"^> ?", "", shown, flags=re.M)) in steady(cli("demo").stdout)
