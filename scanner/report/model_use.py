"""What the agent asked of its own model, in words."""

from scanner.model.report import ModelUse, Usage
from scanner.report.text import count

NOTABLE_GROWTH = 0.05


def sides(usage: Usage) -> list[str]:
    named = {"agent": usage.head_model, "base": usage.base_model}
    return [f"{name}: {_side(use)}" for name, use in named.items() if use and use.calls]


def _side(use: ModelUse) -> str:
    replayed = f" ({use.replayed:,} replayed)" if use.replayed else ""
    tokens = use.input_tokens + use.output_tokens
    return count(use.calls, "model call") + replayed + (f", {count(tokens, 'token')}" if tokens else "")


def growth(usage: Usage) -> list[str]:
    """The two sides hold different conversations, so only their requests for one greeting compare."""
    before, after = (use.prompt_tokens if use else 0 for use in (usage.base_model, usage.head_model))
    if not (before and after) or abs(after / before - 1) < NOTABLE_GROWTH:
        return []
    change = f"{abs(after / before - 1):.0%} {'more' if after > before else 'fewer'}"
    return [f"prompt and tools {before:,} → {after:,} tokens ({change})"]
