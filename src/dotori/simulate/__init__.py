"""Simulated people, who search a collection and click by its judgments."""

from dotori.simulate.request import SimulationRequest
from dotori.simulate.simulation import SimulationReport, simulate

__all__ = ["SimulationReport", "SimulationRequest", "simulate"]
