import pytest

CATALOGUE = "\n".join(f'- model: "gpt-{number}"' for number in range(4, 8))


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("shop/settings.py", 'DEFAULTS = {"chat_model": "gpt-4o", "retries": 2}'),
        ("shop/settings.py", 'class Settings:\r\n    deep_llm: str = os.getenv("X", "openai/gpt-4o")\r\n'),
        ("shop/settings.yaml", "agent:\n  model: gpt-4o  # The usual one.\n"),
        ("web/settings.ts", 'export const DEFAULT_MODEL_ID = "gpt-4o";'),
    ],
)
def test_a_model_in_settings_runs_every_case(verdict, path, text):
    assert verdict({path: text.replace("gpt-4o", "gpt-4o-mini")}, {path: text}) == ("all", [("model", path)])


@pytest.mark.parametrize(
    ("path", "text", "old", "new"),
    [
        ("shop/settings.py", 'DEFAULTS = {"chat_model": "gpt-4o", "retries": 2}', "2", "3"),
        ("shop/settings.py", 'IMAGE_MODEL = "gpt-image-1"', "1", "2"),
        ("shop/settings.py", '# model = "gpt-4o"\nCAR_MODEL = "Astra 4o"', "4o", "5"),
        ("shop/prices.yaml", CATALOGUE, "gpt-4", "gpt-9"),
        ("tests/test_shop.py", 'MODEL = "gpt-4o"', "4o", "5"),
    ],
)
def test_other_settings_do_not(verdict, path, text, old, new):
    assert verdict({path: text.replace(old, new)}, {path: text})[0] in ("sample", "none")
