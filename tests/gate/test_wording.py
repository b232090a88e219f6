"""Reasons and problems are data, so each kind needs its words."""

from typing import get_args

import pytest

from scanner.model.problem import Problem, ProblemKind
from scanner.model.reason import Reason, ReasonKind


@pytest.mark.parametrize("kind", get_args(ProblemKind))
def test_a_problem_is_a_whole_sentence_whatever_it_quotes(kind):
    sentence = Problem(kind=kind, names=["{a}"], detail="It said {b}.").sentence
    assert sentence.endswith(".")
    assert "{names}" not in sentence and "{detail}" not in sentence


@pytest.mark.parametrize("kind", get_args(ReasonKind))
def test_a_reason_is_a_clause(kind):
    clause = Reason(kind=kind, tool="t", changed=["schema"], detail="it is {b}", file="a.py").clause
    assert clause[0].islower() or clause.startswith("`a.py`")
    assert "{" not in clause.replace("{b}", "")
