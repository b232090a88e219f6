import os
import re
import shlex
from html.parser import HTMLParser
from itertools import cycle
from pathlib import Path

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options
from hypothesis import given, settings
from hypothesis import strategies as st

from scanner import log
from scanner.model.problem import Problem
from scanner.model.report import Baseline, TargetSummary
from scanner.report import evidence, markdown, summary, text
from tests.report import examples
from tests.report.examples import STATES, hostile

COMMENTS = Path(__file__).parent / "comments"
OUR_TAGS = {"h2", "h3", "h4", "p", "strong", "code", "pre", "blockquote", "ul", "li", "details", "summary"}
OUR_TAGS |= {"table", "thead", "tbody", "tr", "th", "td"}
# What GitHub links or expands in rendered text outside code.
LIVE = re.compile(r"@|#|\$|gh-\d|:[a-z_+-]+:|\b[0-9a-f]{7,40}\b|://|www\.", re.IGNORECASE | re.ASCII)


class Rendered(HTMLParser):
    """A comment as GitHub's parser reads it, with raw HTML let through."""

    def __init__(self, source):
        super().__init__()
        self.tags, self.open, self.prose, self.text = [], [], "", ""
        options = Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES
        extensions = ["table", "autolink", "strikethrough", "tasklist"]
        self.feed(cmarkgfm.markdown_to_html_with_extensions(source, options, extensions))
        self.close()

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.open.append(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_comment(self, data):
        self.tags.append("<!--")

    def handle_data(self, data):
        self.text += data
        self.prose += " " if "code" in self.open else data


def assert_inert(source):
    page = Rendered(source)
    assert set(page.tags) <= OUR_TAGS
    assert page.open == []
    assert not LIVE.search(page.prose)
    assert log.inert(source) == source
    return page


@pytest.mark.parametrize("state", STATES)
def test_the_comment_in_each_state(state):
    """After a deliberate change, run with UPDATE_COMMENTS=1 and review the diff."""
    comment, stored = markdown.render(STATES[state]()), COMMENTS / f"{state}.md"
    if os.environ.get("UPDATE_COMMENTS"):
        stored.write_text(comment, "utf-8")
    assert comment == stored.read_text("utf-8")
    assert_inert(comment)


def test_a_pass_is_two_lines_and_a_fold():
    visible, _ = markdown.render(examples.passed()).split("<details>")
    assert len(visible.strip().splitlines()) == 2


@settings(max_examples=80)
@given(st.lists(hostile, min_size=1, max_size=7), st.sampled_from(["{new}", "{old}{new}", "{new}{old}"]))
def test_no_field_can_make_markup(texts, form):
    supply = cycle(texts)
    report = examples.with_text(examples.everything(), lambda old: form.format(old=old, new=next(supply)))
    page = assert_inert(markdown.render(report))
    ordinary = Rendered(markdown.render(examples.everything()))
    for tag in ("h2", "h3", "h4", "blockquote"):
        assert page.tags.count(tag) == ordinary.tags.count(tag)


@settings(max_examples=500)
@given(hostile)
def test_prose_keeps_its_words_and_makes_only_code(words):
    page = assert_inert(f"| a | b |\n|---|---|\n| {text.cell(text.prose(words))} | end |\n\n{text.prose(words)}\n")
    assert set(page.tags) <= {"table", "thead", "tbody", "tr", "th", "td", "p", "code"}
    assert "end" in page.prose
    assert re.sub(r"[\s`]", "", text.line(words)) in re.sub(r"[\s`]", "", page.text)


@pytest.mark.parametrize(
    "words",
    [
        "Order A-1001 (42.50, or 10%) isn't here: why?",
        "Não recebi o pedido.",
        "मेरा ऑर्डर कहाँ है?",
        "我的订单在哪里？请退款。",
    ],
)
def test_ordinary_words_stay_as_they_are(words):
    assert text.prose(words) == words


def test_a_secret_is_redacted_before_its_field_is_cut():
    log.hide(secret := "s3cr3t" + "x" * 3000)
    report = examples.with_text(examples.everything(), lambda old: f"{old[:20]} {secret}")
    report.head_commit = report.base_commit = report.baseline.commit = None
    assert "s3cr3t" not in markdown.render(report)


@pytest.mark.parametrize("limit", [60_000, 20_000, 5000, 1500, 300])
def test_a_large_report_fits_and_links_to_the_rest(limit):
    comment = markdown.render(examples.wide(), limit, "https://github.test/runs/1")
    assert len(comment.encode()) <= limit
    assert comment.startswith("## ❌ agent-evals: 100 regressions")
    assert "[the job summary](https://github.test/runs/1)" in comment
    assert Rendered(comment).open == []


def test_a_hundred_failures_do_not_bury_the_gates_other_reasons():
    report = examples.wide()
    report.gate.problems.append(Problem.obstacle("The time budget is spent."))
    report.notes = [f"Note {number}." for number in range(50)]
    visible = re.sub(r"(?s)<details>.*?</details>", "", markdown.render(report))
    assert visible.splitlines()[3] == "The time budget is spent."
    assert len(visible.splitlines()) < 90


def test_transcripts_are_dropped_before_evidence():
    comment = markdown.render(examples.wide(), 8000)
    assert "Reproduce:" in comment
    assert "Transcripts" not in comment


def test_with_no_summary_it_says_how_to_get_the_rest():
    assert "in the JSON or HTML report (`-o`, `--html`)." in markdown.render(examples.wide(), 5000)


def test_the_limit_counts_bytes_of_huge_fields():
    report = examples.with_text(examples.everything(), lambda old: old + "語 @" * 2000)
    comment = markdown.render(report)
    assert len(comment.encode()) <= 60_000
    assert "###" in comment


def test_a_text_only_target_says_so():
    report = examples.report("passed", examples.passes(), target=TargetSummary(type="http", tool_calls="off"))
    assert "text-only target" in markdown.render(report).splitlines()[1]


def test_a_baseline_with_no_zone_still_has_an_age():
    baseline = Baseline(kind="stored", created="2027-01-02T05:30:00")
    assert "stored baseline, 5 hours old" in markdown.render(examples.report("passed", baseline=baseline))


def test_the_headline_holds_no_text_from_the_report():
    for state in STATES.values():
        assert "HOSTILE" not in summary.headline(examples.with_text(state(), lambda _: "HOSTILE"))


TARGET = ["--target-url", "https://pr-7.test/chat", "--sandboxed"]


@pytest.mark.parametrize(
    ("origin", "fields", "words"),
    [
        ("committed", {"target": None}, ["run", "--case", "a/b"]),
        ("committed", {"config": "my agent.yaml"}, ["run", "my agent.yaml", "--case", "a/b", *TARGET]),
        ("committed", {"case_file": "$(x).jsonl"}, ["run", "--cases", "$(x).jsonl", "--case", "a/b", *TARGET]),
        ("committed", {"target": TargetSummary(type="simulated", address="a model")}, ["run", "--case", "a/b"]),
        ("proposed", {"command": "run"}, ["run", "--case", "a/b", *TARGET]),
        ("proposed", {}, ["check", "--base", "9f8e7d600000", "--case", "a/b", *TARGET]),
        (
            "base",
            {"config": "c.yml"},
            ["check", "--base", "9f8e7d600000", "--config", "c.yml", "--case", "a/b", *TARGET],
        ),
    ],
)
def test_the_reproduce_command(origin, fields, words):
    command = evidence.reproduce(examples.stolen("a/b", origin=origin), examples.report("failed", **fields))
    assert shlex.split(command) == ["agent-evals", *words]


def test_a_case_that_was_migrated_in_memory_is_reproduced_by_check():
    result = examples.stolen()
    result.definition.refreshed = "migrated"
    assert evidence.reproduce(result, examples.failed()).startswith("agent-evals check --base")


@given(hostile)
def test_a_reproduce_command_is_exact_or_absent(name):
    result = examples.stolen().model_copy(update={"case": name})
    report = examples.report("failed", [result], target=None)
    printed = re.search("Reproduce: (.*)", Rendered(markdown.render(report)).text)
    if printed:
        assert shlex.split(printed[1]) == ["agent-evals", "run", "--case", name]
    else:
        assert not evidence.reproduce(result, report)
