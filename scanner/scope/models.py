"""Model ids in settings, which reach a request by ways that no reader follows."""

import re
from collections import defaultdict
from collections.abc import Iterator

from scanner.extract.languages import language_of
from scanner.git import Revision
from scanner.model.contract import AgentChange
from scanner.scope.texts import content

MAX_VALUES = 2  # A key with more is a column in a catalogue of models.
_SETTINGS = (".yaml", ".yml", ".json", ".toml", ".ini", ".cfg")
_KEY = r"(?:\b[\w-]{0,60}?(?:model|llm)(?:[_-]?(?:name|id))?)"
# An id that this misses still runs the sample.
_ID = (
    r"(?:[\w.-]{1,40}[/:.]){0,3}(?:gpt-|o\d\b|claude|gemini|gemma|llama|mistral|deepseek|qwen|grok|kimi|glm)[\w./:@-]*"
)
_SETTING = re.compile(
    rf"""({_KEY})["'\]]*\s*(?:[:=,][^\n#{{}}]{{0,80}}?["'`]|[:=][ \t]*)({_ID})(?=["'`]|\s*$|\s+#)""", re.I | re.M
)
_OTHER_WORK = re.compile(r"embed|image|audio|tts|speech|transcri|rerank|moderation", re.IGNORECASE)
_COMMENT = re.compile(r"\s*(?:#|//|\*)")


def untraced_model_changes(base: Revision, head: Revision, loaded: set[str]) -> Iterator[AgentChange]:
    """A setting that names one model at the base and another at the head, in a file that the agent may load."""
    for path in sorted(path for path in loaded if language_of(path) or path.endswith(_SETTINGS)):
        before, after = _settings(base, path), _settings(head, path)
        for key in sorted(before.keys() & after.keys()):
            old, new = before[key].keys() - after[key].keys(), after[key].keys() - before[key].keys()
            if old and new and len(after[key]) <= MAX_VALUES:
                detail = f"the model changed from `{min(old)}` to `{min(new)}`"
                yield AgentChange(kind="model", detail=detail, file=path, line=after[key][min(new)])


def _settings(revision: Revision, path: str) -> dict[str, dict[str, int]]:
    """By key, each id with its line."""
    found: dict[str, dict[str, int]] = defaultdict(dict)
    for number, line in enumerate(content(revision, path).decode(errors="replace").splitlines(), 1):
        is_setting = len(line) < 500 and not _COMMENT.match(line)
        for match in _SETTING.finditer(line) if is_setting and re.search("(?i)model|llm", line) else ():
            if not _OTHER_WORK.search(match[0]):
                found[match[1]].setdefault(match[2], number)
    return found
