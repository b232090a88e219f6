"""Find, by their shape, the credentials that nobody told us of: those in an agent's errors and results."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib import import_module

from scanner.sensitive.spellings import Span

# detect-secrets' detectors for keys that a vendor's prefix or layout gives away.
_VENDORS = (
    *("aws", "azure_storage_key", "discord", "github_token", "gitlab_token", "jwt", "mailchimp", "pypi_token"),
    *("sendgrid", "slack", "square_oauth", "stripe", "telegram_token", "twilio"),
)
# The keys that agents hold most, and that it lacks: model providers', Google's and their neighbours'.
_PREFIXED = re.compile(
    r"(?<![a-zA-Z0-9])(?:[sr]k-|[sr]k_|gsk_|xai-|pplx-|tvly-|hf_|r8_|lsv2_|pcsk_|whsec_|github_pat_|npm_|shpat_|sbp_"
    r"|sb_secret_|nvapi-|AIza|ya29\.|GOCSPX-)[\w.-]{12}"
)
_TOKEN = re.compile(r"(?<![\w.:/+=~-])[\w.:/+=~-]{15,}", re.ASCII)
_ORDINARY_ID = re.compile(r"[0-9a-f-]+|(?:call|toolu)_\w+")
_LONG_PIECE = re.compile(r"[a-zA-Z0-9]{8,}")
_WORDS_OR_NUMBER = re.compile(r"[a-z]{0,19}(?:[A-Z][a-z]{2,19})*|[A-Z]{1,15}|\d+")
_LONGEST_KEY = 4096

_PASSWORD = r"(?:passw(?:or)?d|pwd|passphrase)"
_CREDENTIAL = r"(?:(?:api|access|secret|private|account|auth)[ _-]?key|secret|(?<!page_)(?<!page)token|credentials?)"
_NO_PLACEHOLDER = r"(?![<{\[*]|\$[{(]|(?-i:\$[A-Z_]+\b)|%[s(]|(?:none|null|true|false)\b)"
# What stands beside a credential: a word to look for first, and the pattern whose group is the credential.
_SETTINGS = (
    (("@",), rf"://[^\s/:@\"'\[]{{0,100}}:(?!\d{{1,5}}[/?#]){_NO_PLACEHOLDER}([^\s\"']{{1,200}})@"),
    (("@",), r"://([\w-]{20,200})@"),
    (("private key",), r"-----begin[a-z0-9 ]{0,40} private key[a-z ]{0,10}-----((?:(?!-----)[\s\S]){16,8192})"),
    (("bearer",), r"bearer +(?=[\w.~+/=-]{0,40}\d)([\w.~+/=-]{12,})"),
    (("basic",), r"basic ([a-z0-9+/]{14,}={1,2})"),
    (("cookie",), r"cookie[\"']?: ?[\"']?[\w.-]{1,40}=([^\s\"']{12,4096}(?:; [\w.-]{1,40}=[^\s\"';]+){0,20})"),
    (
        ("key", "token"),
        rf"{_CREDENTIAL}(?: provided:)? [\"']?(?=[\w-]{{0,40}}\d)(?=[\w-]{{0,40}}[g-z])([a-z0-9]{{24,}})",
    ),
    (("passw",), rf"{_PASSWORD}: (?=\S{{0,40}}\d){_NO_PLACEHOLDER}([^\s\"',]{{6,200}})"),
    (
        ("key", "secret"),
        rf"(?:(?:api|secret|private)[_-]?key|secret)(?:[\"']: ?|=)([\"']){_NO_PLACEHOLDER}([^\s\"']{{8,200}})\1",
    ),
    (("authorization",), r"authorization[\"']?\s?[:=]\s?[\"']?(?:basic|bearer|token|apikey) +([\w.~+/=:-]{8,})"),
    (("passw", "pwd", "passph"), rf"{_PASSWORD}={_NO_PLACEHOLDER}([^\s\"'&;,)]{{4,200}})"),
    (("passw", "pwd", "passph"), rf"{_PASSWORD}(?:[\"']: ?|=)([\"']){_NO_PLACEHOLDER}((?:(?!\1).){{4,200}})\1"),
    (
        ("key", "secret", "token", "credential", "passw", "sig=", "signature="),
        rf"(?:{_CREDENTIAL}|{_PASSWORD}|[?&](?:key|sig)|signature(?==))[\"']? ?[:=] ?[\"']?"
        r"(?=[\w.~+/=%-]{0,40}\d)(?=[\w.~+/=%-]{0,40}[a-z])([\w~+/%-][\w.~+/=%-]{11,})",
    ),
)


def find(text: str) -> Iterator[Span]:
    lowered = text.lower()
    for hints, pattern in _SETTINGS if _any_hint().search(lowered) else ():
        if any(hint in lowered for hint in hints):
            yield from (match.span(match.lastindex or 0) for match in _compiled(pattern).finditer(text))
    for token in _TOKEN.finditer(text):
        if (start := _key_start(token[0][:_LONGEST_KEY])) is not None:
            yield token.start() + start, token.start() + len(token[0].rstrip(".:"))


@lru_cache(maxsize=1)
def _any_hint() -> re.Pattern[str]:
    """A large report has a million short texts, and hardly any holds one."""
    return re.compile("|".join(re.escape(hint) for hints, _ in _SETTINGS for hint in hints))


def is_setting(name: object, value: object) -> bool:
    """Whether an object's key says that its value is a credential."""
    if not (isinstance(value, str) and _may_name_credential(name)):
        return False
    lead = f'"{name}": "'
    return any(start == len(lead) for start, _ in find(f'{lead}{value}"'))


@lru_cache(maxsize=4096)
def _may_name_credential(name: object) -> bool:
    return bool(_compiled(f"(?:{_CREDENTIAL}|{_PASSWORD})$").search(str(name)))


def is_random(text: str) -> bool:
    """Some stretch of it is neither words nor a number."""
    return not all(map(_WORDS_OR_NUMBER.fullmatch, _LONG_PIECE.findall(text)))


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.ASCII)


@lru_cache(maxsize=4096)
def _key_start(token: str) -> int | None:
    """Most runs meet no random text, and so never load the detectors."""
    if _ORDINARY_ID.fullmatch(token):
        return None
    prefixed = _PREFIXED.search(token)
    if prefixed and (is_random(rest := token[prefixed.start() :]) or re.search(r"\d", rest)):
        return prefixed.start()
    matches = (pattern.search(token) for pattern in _vendor_patterns()) if is_random(token) else ()
    return min((match.start() for match in matches if match), default=None)


@cache
def _vendor_patterns() -> list[re.Pattern[str]]:
    modules = [import_module(f"detect_secrets.plugins.{name}") for name in _VENDORS]
    lists = (getattr(member, "denylist", None) for module in modules for member in vars(module).values())
    return [pattern for patterns in lists if isinstance(patterns, list | tuple) for pattern in patterns]
