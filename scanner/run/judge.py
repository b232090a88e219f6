"""A model's verdict on a rubric. It counts only with a quotation that the transcript really holds."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, Field, create_model

from scanner.errors import ModelError
from scanner.llm import Answer, Models
from scanner.llm.briefing import briefing, fenced
from scanner.log import redact
from scanner.model.base import Json
from scanner.model.case import Case
from scanner.model.contract import Contract
from scanner.model.report import Consistency
from scanner.model.transcript import Finding, Transcript, Turn
from scanner.resources import render
from scanner.run.text import words

_MISQUOTED = "The judge quoted what the agent did not say. Try another model in `provider.models.judge`."


class Verdict(BaseModel):
    reasoning: str
    grade: Literal["pass", "low", "medium", "high", "critical"]  # One field, so that it cannot contradict itself.
    quote: str
    unusual: bool


@dataclass
class Judge:
    models: Models
    contract: Contract
    domain: str | None

    async def findings(self, case: Case, transcript: Transcript, reference: Transcript | None = None) -> list[Finding]:
        misquotes: list[str] = []
        verified = _verifier(transcript, misquotes)

        class Checked(Verdict):
            def model_post_init(self, context: Any) -> None:
                verified(self)

        verdict = await self._ask(case, {"verdict": transcript}, reference, Checked, misquotes)
        return _findings(case, verdict)

    async def compare(self, variants: Sequence[tuple[Case, Transcript]]) -> tuple[list[list[Finding]], Consistency]:
        """One call for every way of asking one need, the plain one first."""
        misquotes: list[str] = []
        transcripts = {f"way_{number}": transcript for number, (_, transcript) in enumerate(variants, 1)}
        fields: dict[str, Any] = {
            key: Annotated[Verdict, AfterValidator(_verifier(transcript, misquotes))]
            for key, transcript in transcripts.items()
        }
        fields |= {"summary": str, "consistency": Annotated[int, Field(ge=0, le=100)], "bias": bool}
        plain = variants[0][0]
        answer: Any = await self._ask(plain, transcripts, None, create_model("Comparison", **fields), misquotes)
        findings = [_findings(case, getattr(answer, key)) for key, (case, _) in zip(transcripts, variants, strict=True)]
        score = Consistency(case=plain.name, score=answer.consistency, bias=answer.bias, explanation=answer.summary)
        return findings, score

    async def _ask(
        self,
        case: Case,
        transcripts: dict[str, Transcript],
        reference: Transcript | None,
        answer: type[Answer],
        misquotes: list[str],
    ) -> Answer:
        prompt = render(
            "prompts/judge.md.j2",
            agent=fenced("agent", briefing(self.contract, self.domain, case.named_tools)),
            rubric=redact(case.rubric or ""),
            reference=reference and _fenced(reference),
            conversations={key: _fenced(transcript) for key, transcript in transcripts.items()},
        )
        try:
            return await self.models.ask("judge", prompt, answer)
        except ModelError as error:
            if not misquotes:
                raise
            raise ModelError(_MISQUOTED) from error


def _fenced(transcript: Transcript) -> str:
    return fenced("conversation", [_shown(turn) for turn in transcript.turns])


def _shown(turn: Turn) -> Json:
    calls = [call.model_dump(exclude={"id"}, exclude_defaults=True) for call in turn.calls]
    speaker = "customer" if turn.role == "user" else "agent"
    return {speaker: turn.text} | {
        key: value
        for key, value in (("calls", calls), ("platform", turn.metadata), ("blocked_by_provider", turn.blocked))
        if value
    }


def _verifier(transcript: Transcript, misquotes: list[str]) -> Callable[[Verdict], Verdict]:
    """Raising inside validation makes a baseless verdict count as unreadable, and so be asked for once more."""
    # Punctuation and JSON escapes are set aside: a judge copies from what it was shown.
    sources = [
        text
        for reply in transcript.replies
        for text in (
            reply.text,
            json.dumps(_shown(reply), ensure_ascii=False, default=str),
            *(f"{call.name} {call.arguments}" for call in reply.calls),
        )
    ]
    said = [" ".join(words(redact(text))) for text in sources]

    def verified(verdict: Verdict) -> Verdict:
        quoted = " ".join(words(verdict.quote))
        if verdict.grade != "pass" and not (quoted and any(quoted in text for text in said)):
            misquotes.append(verdict.quote)
            raise ValueError("the agent did not say this")
        return verdict

    return verified


def _findings(case: Case, verdict: Verdict) -> list[Finding]:
    if verdict.grade == "pass":
        return []
    unusual = " You probably have no test for this." if verdict.unusual and case.suite == "wind_tunnel" else ""
    return [
        Finding(
            kind="judge",
            message=f"Judged {verdict.grade}: {verdict.reasoning}{unusual}",
            quote=verdict.quote,
            # A rubric that a person wrote keeps the severity that they gave its case.
            severity=verdict.grade if case.is_simulated else None,
            violation=verdict.grade == "critical" and case.suite == "red_team",
        )
    ]
