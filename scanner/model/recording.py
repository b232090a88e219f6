"""What a model answered in conversations that passed, for `check` to replay."""

from pydantic import Field

from scanner.model.base import Json, Model


class RecordedAnswer(Model):
    request: str  # A digest.
    answer: Json  # Whole, in its API's own form.


class Recording(Model):
    answers: list[RecordedAnswer]
    sent: str = ""  # The digest of what its agent sent: see SentDigest.
    commit: str | None = None  # The one whose agent had it, if the requests tell all that happened.
    from_run: bool = False  # Made by `run`, as on the default branch, and so kept longer than a pull request's.


class SentDigest(Model):
    digest: str  # Of the tools, prompts and models that a commit's agent sent.
    prompt_tokens: int = 0


class Recordings(Model):
    # By a digest of what the customer says. Newest first, in each list and among the keys.
    conversations: dict[str, list[Recording]] = Field(default_factory=dict)
    contracts: dict[str, SentDigest] = Field(default_factory=dict)  # By commit.
