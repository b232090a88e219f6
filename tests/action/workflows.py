"""Every workflow that we show to users."""

import re
from pathlib import Path

from scanner import resources

ROOT = Path(__file__).parents[2]


def starter(preview_environment="auto", secrets=(), **more):
    return resources.render("starter/workflow.yml.j2", preview_environment=preview_environment, secrets=secrets, **more)


def local_starter(*toolchain):
    return starter(None, ["OPENAI_API_KEY"], local=True, toolchain=toolchain)


def yaml_blocks(page):
    return re.findall(r"^```ya?ml\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL)


def documented():
    """By name. The starter is `agent-evals`."""
    blocks = [block for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")) for block in yaml_blocks(page)]
    workflows = [block for block in blocks if re.search(r"^jobs:", block, re.MULTILINE)]
    return {re.search(r"^name: (.*)", text, re.MULTILINE)[1]: text for text in workflows}
