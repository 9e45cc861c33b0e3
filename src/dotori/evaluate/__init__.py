"""How good a collection's search is, by queries whose right answers are known."""

from dotori.evaluate.evaluation import evaluate
from dotori.evaluate.report import EvaluationReport, StrategyResult
from dotori.evaluate.request import EvaluationRequest

__all__ = ["EvaluationReport", "EvaluationRequest", "StrategyResult", "evaluate"]
