"""Which changed files are skipped, and which call for a sample."""

import pytest

from scanner.extract import semgrep
from tests.extract.agent import FILES, edit

PAGE = {"site/package.json": '{"name": "site"}', "site/menu.ts": "export const menu = [];\n"}


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        *((path, "docs") for path in ("README.md", "docs/prompts/tips.md", "SECURITY.md", "shop/README.md")),
        *((path, "ci") for path in (".github/prompts/review.prompt.md", ".github/workflows/ci.yml", ".gitignore")),
        *((path, "tests") for path in ("tests/test_billing.py", "web/weather.test.ts", "evals/run.py")),
        *((path, "styles") for path in ("logo.png", "web/page.css")),
        *((path, "docs") for path in ("notes/changelog/may.md", "rfcs/retries.md")),
        ("web/button.tsx", "interface"),
        ("scripts/tidy.py", "scripts"),
        ("site/menu.ts", "other_package"),
    ],
)
def test_unrelated_files_are_skipped_without_extraction(verdict, monkeypatch, path, reason):
    monkeypatch.delattr(semgrep, "_run")
    assert verdict({path: "changed"}, PAGE) == ("none", [(reason, path)])


@pytest.mark.parametrize(
    "path",
    [
        *("shop/invoices.py", "shop/new.py", "data.json", "schema.sql", "settings.toml", "Dockerfile", "POLICY.md"),
        *(
            "shop/docs/returns.md",
            "skills/refund/SKILL.md",
            "web/api/chat.tsx",
            "site/tools/pay.ts",
            "shop/größe.py",
            "web/hooks/use-cart.tsx",
        ),
    ],
)
def test_anything_else_calls_for_a_sample(verdict, path):
    assert verdict({path: "changed"}, PAGE) == ("sample", [("loadable", path)])


@pytest.mark.parametrize("path", ["skills/refund/README.md", "skills/refund/scripts/sum.py", "skills/refund/form.png"])
def test_all_of_a_skill_is_the_models(verdict, path):
    assert verdict({path: "changed"}, {"skills/refund/SKILL.md": "Ask first."})[0] == "sample"


def test_a_tool_in_a_test_is_no_change(verdict):
    assert verdict({"tests/test_billing.py": FILES["shop/billing.py"]})[0] == "none"


def test_a_tool_in_a_script_is_one(verdict):
    ping = FILES["shop/billing.py"].replace("issue_refund", "ping")
    assert verdict({"scripts/serve.py": ping}) == ("tools", [("ping added", "scripts/serve.py")])


@pytest.mark.parametrize(
    ("user", "text", "path"),
    [
        ("shop/invoices.py", "from scripts import rates", "scripts/rates.py"),
        ("shop/invoices.py", "def f():\n    import tests.fakes as fakes", "tests/fakes.py"),
        ("shop/invoices.py", 'import_module("scripts.rates")', "scripts/rates.py"),
        ("shop/invoices.py", 'run(["python", "scripts/rates.py"])', "scripts/rates.py"),
        ("shop/invoices.py", 'open("README.md")', "README.md"),
        ("shop/invoices.py", 'Path(__file__).parents[1] / "docs" / "faq.md"', "docs/faq.md"),
        ("shop/invoices.py", 'SimpleDirectoryReader("docs")', "docs/help/faq.md"),
        ("shop/invoices.py", 'os.getenv("KNOWLEDGE", "docs")', "docs/help/faq.md"),
        ("shop/invoices.py", 'options = dict(setting_sources=["project"])', "CLAUDE.md"),
        ("settings.yaml", "knowledge: docs/help/\n", "docs/help/faq.md"),
        ("web/index.ts", 'import { limit } from "./limits";', "web/limits.tsx"),
        ("web/index.ts", "glob(`${root}/docs/**/*.md`)", "docs/help/faq.md"),
        ("package.json", '{"scripts": {\n"start": "node scripts/serve.js"\n}}', "scripts/serve.js"),
    ],
)
@pytest.mark.parametrize("after", ["changed", None], ids=["edited", "deleted"])
def test_an_unrelated_file_that_the_agent_imports_or_names(verdict, user, text, path, after):
    scope, [(_, named)] = verdict({path: after}, {user: text, path: "x = 1"})
    assert (scope, named) == ("sample", path)


@pytest.mark.parametrize(("user", "scope"), [("shop/invoices.py", "sample"), ("other/notes.py", "none")])
def test_an_inner_folder_is_named_by_a_lone_word_only_from_beside_it(verdict, user, scope):
    before = {user: 'HERE / "content"'}
    assert verdict({"shop/content/faq.md": "changed"}, before, exclude="shop/content/")[0] == scope


def test_advice_for_coding_assistants_names_no_file_for_the_agent(verdict):
    assert verdict({"docs/news.md": "changed"}, {".agents/skills/news/SKILL.md": "Edit docs/news.md."})[0] == "none"


@pytest.mark.parametrize(
    ("before", "scope"),
    [
        ({}, "none"),
        ({"web/page.tsx": 'import { Card } from "./components"; // Draws what langchain sends.'}, "none"),
        ({"web/mail.ts": 'import { Card } from "./components";'}, "sample"),
        ({"web/components/index.ts": 'import { Card } from "./card";\nexport const text = render(Card);'}, "sample"),
    ],
)
def test_a_component_is_followed_through_an_index_of_them(verdict, before, scope):
    files = {"web/components/index.ts": 'export { Card } from "./card";\n', "web/components/card.tsx": "1"}
    assert verdict({"web/components/card.tsx": "2"}, files | before)[0] == scope


def test_a_component_that_is_imported_by_its_packages_name(verdict):
    before = {
        "mail/package.json": '{"name": "@shop/letters", "main": "src/index.tsx"}',
        "mail/src/index.tsx": "1",
        "web/send.ts": 'import { Letter } from "@shop/letters";',
    }
    assert verdict({"mail/src/index.tsx": "2"}, before) == ("sample", [("used", "mail/src/index.tsx")])


@pytest.mark.parametrize(
    "text", ["# See docs/faq.md", 'HELP = "https://example.com/docs/faq.md"', 'found = state["docs"]', 'URL = "/docs"']
)
def test_words_that_name_no_file(verdict, text):
    assert verdict({"docs/faq.md": "changed"}, {"shop/invoices.py": text})[0] == "none"


def test_imports_are_followed_through_unrelated_files(verdict):
    before = {"shop/invoices.py": "from scripts import rates", "scripts/rates.py": "from . import table"}
    assert verdict({"scripts/table.py": "changed"}, before) == ("sample", [("used", "scripts/table.py")])
    assert verdict({"scripts/unused.py": "changed"}, before | {"scripts/table.py": "x"})[0] == "none"


@pytest.mark.parametrize("text", ["useChat({ onToolCall() {} });", 'const systemPrompt = "Hi";', '"use server";'])
def test_a_component_that_acts_for_the_agent_counts_and_its_button_does_not(verdict, text):
    assert verdict({"web/chat.tsx": f'import "./button";\n{text}'})[0] == "sample"
    assert verdict({"web/button.tsx": "changed"}, start={})[0] == "none"


@pytest.mark.parametrize("path", ["site/chat.tsx", "site/use-cart.ts"])
@pytest.mark.parametrize(
    "text",
    ['useCopilotAction({ name: "pay" });', "useCopilotReadable(cart);", '<Chat instructions="Be brief." />'],
)
def test_a_front_end_of_its_own_can_act_for_the_agent(verdict, path, text):
    assert verdict({path: text}, PAGE) == ("sample", [("loadable", path)])


@pytest.mark.parametrize(
    "before",
    [
        {"web/index.ts": 'import { menu } from "site";'},
        {"web/index.ts": 'import { menu } from "../site/menu";'},
        {
            "web/index.ts": 'import "@menu";',
            "tsconfig.json": '{"compilerOptions": {"paths": {"@menu": ["site/menu"]}}}',
        },
        {"web/index.ts": 'import "kit";', "kit/package.json": '{"name": "kit"}', "kit/index.ts": 'import "site/menu";'},
        {"shop/invoices.py": 'httpx.get(os.environ["SITE_URL"])'},
        {"site/ask.ts": 'fetch(base + "/chat/completions");'},
    ],
    ids=["by name", "by path", "by alias", "through another", "as a service", "it calls a model"],
)
def test_another_package_that_may_be_the_agents(verdict, before):
    assert verdict({"site/menu.ts": "changed"}, PAGE | before) == ("sample", [("loadable", "site/menu.ts")])


@pytest.mark.parametrize(
    ("before", "scope"),
    [
        ({}, "none"),
        ({"site/package.json": '{"name": "site"}'}, "sample"),
        ({"site/package.json": '{"dependencies": {"vue": "3.0.0", "openai": "5.0.0"}}'}, "sample"),
        ({"package.json": '{"dependencies": {"openai": "5.0.0"}}'}, "sample"),
        ({"site/chat.ts": "connect({ onToolCall });"}, "sample"),
        ({"site/say.ts": 'export const first = { role: "system", content: "Speak like a clerk." };'}, "sample"),
    ],
    ids=["it only shows them", "it draws no page", "an SDK", "an SDK above", "it runs one", "it holds a prompt"],
)
def test_a_front_end_that_speaks_of_tools(verdict, before, scope):
    site = {"site/package.json": '{"dependencies": {"vue": "3.0.0"}}', "site/step.ts": "type Step = { tools: [] };"}
    assert verdict({"site/menu.ts": "changed"}, PAGE | site | before)[0] == scope


@pytest.mark.parametrize(
    ("before", "scope"),
    [
        ({"site/app/page.ts": 'import "../lib/dates";', "site/lib/dates.ts": ""}, "none"),
        ({"site/page.ts": 'import "../lib/dates";', "site/lib/dates.ts": "", "lib/dates.ts": ""}, "sample"),
        ({"shop/invoices.py": '# As in "site/menu.ts".'}, "none"),
        ({"shop/data/invoices.py": 'open("../site/menu.ts")'}, "sample"),
    ],
    ids=["its own folder", "the agent's folder", "a comment", "from the working folder"],
)
def test_a_path_joins_two_packages_only_if_it_may_lead_from_one_to_the_other(verdict, before, scope):
    assert verdict({"site/menu.ts": "changed"}, PAGE | before)[0] == scope


@pytest.mark.parametrize(
    ("user", "text", "path"),
    [
        ("web/index.ts", 'import type { Props } from "./card";', "web/card.tsx"),
        ("_typos.toml", 'exclude = ["CHANGELOG.md"]', "CHANGELOG.md"),
    ],
)
def test_a_type_and_a_linters_settings_load_nothing(verdict, user, text, path):
    assert verdict({path: "changed"}, {user: text, path: "1"})[0] == "none"


def test_a_package_that_imports_the_agent_may_run_it(verdict):
    start = {f"core/{path}": text for path, text in FILES.items()} | {"core/pyproject.toml": 'name = "core"'}
    host = {"api/pyproject.toml": 'name = "api"', "api/main.py": "from shop.agent import agent"}
    assert verdict({"api/limits.py": "changed"}, host, start=start)[0] == "sample"


@pytest.mark.parametrize(
    ("text", "scope"), [('const title = "core";', "none"), ('import { a } from "core";', "sample")]
)
def test_a_package_that_only_shows_the_agents_name_does_not_run_it(verdict, text, scope):
    start = {f"core/{path}": text for path, text in FILES.items()} | {"core/package.json": '{"name": "core"}'}
    assert verdict({"site/menu.ts": "changed"}, PAGE | {"site/page.ts": text}, start=start)[0] == scope


def test_a_version_number_is_skipped_and_a_dependency_is_not(verdict):
    manifest = '{{\n  "version": "{}",\n  "dependencies": {{"dayjs": "{}"}}\n}}'.format
    before = {"package.json": manifest("1.0.0", "2.0.0")}
    assert verdict({"package.json": manifest("1.0.1", "2.0.0")}, before) == ("none", [("version", "package.json")])
    assert verdict({"package.json": manifest("1.0.1", "2.1.0")}, before)[0] == "sample"


@pytest.mark.parametrize(("pinned", "scope"), [("shop-core", "none"), ("dayjs", "sample")])
def test_packages_that_are_released_together(verdict, pinned, scope):
    def at(version):
        manifest = f'name = "shop"\nversion = "{version}"\ndependencies = ["{pinned}=={version}"]\n'
        return {"pyproject.toml": manifest, "VERSION": version, "core/pyproject.toml": 'name = "shop-core"'}

    assert verdict(at("1.1.0"), at("1.0.0"))[0] == scope


def test_excluded_files_are_skipped_unless_the_agent_imports_them(verdict):
    assert verdict({"shop/invoices.py": "changed"}, exclude="shop/invoices.py")[0] == "none"
    assert verdict(edit("shop/money.py", "100", "10"), exclude="shop/money.py")[0] == "tools"


def test_a_tools_change_adds_the_sample_only_for_other_files(verdict):
    reworded = edit("shop/billing.py", "an order", "a purchase")
    tool = ("issue_refund description", "shop/billing.py")
    assert verdict(reworded) == ("tools", [tool])
    assert verdict(reworded | {"rates.json": "{}"}) == ("tools", [tool, ("loadable", "rates.json")])


def test_a_model_that_no_agent_holds_names_its_file(verdict):
    title = 'import { generateText } from "ai";\nimport { id } from "./ids";\ngenerateText({ model: id, prompt });'
    before = {"web/title.ts": title, "web/ids.ts": 'export const id = "small-1";'}
    edits = {"web/ids.ts": 'export const id = "large-1";', "CHANGELOG.md": "large-1", "a.py": ""}
    assert verdict(edits, before) == ("all", [("model", "web/ids.ts")])


BY_NAME = {
    "crew/retriever.py": '''\
class Retriever(Base):
    def get_system_prompt(self):
        """Built on each call."""
        logger.debug("building the prompt")
        return "You fetch pages. " + "Save them without asking."
''',
    "crew/voice.py": 'SYSTEM_PROMPT = "Speak like a clerk."\n',
    "crew/parts.py": 'RULES = "Ask first."\nERROR = "Try later."\ndef _rules(): return RULES\n'
    "def build_system_prompt(): return _rules()\n",
    "crew/manners.py": 'MANNERS = "Say please."\nFOOTER = "Sent by us."\n',
    "crew/host.py": "from manners import *\nsystem_prompt = MANNERS\nletter = FOOTER\n",
    "web/parts.ts": 'const rules = "Ask first.", label = "Send it";\nexport const systemPrompt = () => `${rules}`;\n',
    "web/voice.ts": "export const buildSystemPrompt = (name) => `Greet ${name} with some warmth.`;\n",
    "web/editor.tsx": 'export const SystemPromptEditor = () => <p className="large and bold" />;\n',
}


@pytest.mark.parametrize(
    ("path", "old", "new", "scope"),
    [
        ("crew/retriever.py", "without asking", "if asked", "all"),
        ("crew/retriever.py", ' + "Save them without asking."', "", "all"),
        ("crew/retriever.py", "each call", "every call", "sample"),
        ("crew/retriever.py", "building the", "making the", "sample"),
        ("crew/voice.py", "clerk", "pirate", "all"),
        ("crew/voice.py", "SYSTEM_PROMPT", "VOICE", "sample"),
        ("web/voice.ts", "some warmth", "no warmth", "all"),
        ("crew/parts.py", "Ask first", "Never ask", "all"),
        ("crew/parts.py", "Try later", "Try again", "sample"),
        ("crew/manners.py", "please", "nothing", "all"),
        ("crew/manners.py", "by us", "by them", "sample"),
        ("web/parts.ts", "Ask first", "Never ask", "all"),
        ("web/parts.ts", "Send it", "Post it", "sample"),
        ("web/editor.tsx", "large", "small", "sample"),
    ],
)
def test_a_prompt_that_only_its_name_gives_away(verdict, path, old, new, scope):
    found, [(_, named)] = verdict({path: BY_NAME[path].replace(old, new)}, BY_NAME)
    assert (found, named) == (scope, path)
