"""The experiments of a collection on a server."""

from collections.abc import Iterator
from typing import Any

from dotori.client.connection import Connection, segment
from dotori.experiments.history import Moment
from dotori.experiments.report import Report
from dotori.model.documents import as_id
from dotori.model.experiments import Experiment, Plan


class RemoteExperiments:
    """See docs/experiments.md."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def start(self, name: str, **plan: Any) -> Experiment:
        checked = Plan.of({"name": name, **plan})
        return Experiment.of(self._connection.call("POST", "/experiments", checked))

    def __iter__(self) -> Iterator[Experiment]:
        return map(Experiment.of, self._connection.call("GET", "/experiments")["experiments"])

    def arm_of(self, name: str, user: str | int) -> str | None:
        arm: str | None = self._call("GET", name, f"/users/{segment(as_id(user))}")["arm"]
        return arm

    def ramp(self, name: str, traffic: float) -> Experiment:
        return Experiment.of(self._call("POST", name, "/ramp", {"traffic": traffic}))

    def report(self, name: str) -> Report:
        return Report.model_validate(self._call("GET", name))

    def history(self, name: str) -> list[Moment]:
        return list(map(Moment.model_validate, self._call("GET", name, "/history")["moments"]))

    def stop(self, name: str) -> Report:
        return Report.model_validate(self._call("POST", name, "/stop"))

    def ship(self, name: str, arm: str | None = None) -> Experiment:
        return Experiment.of(self._call("POST", name, "/ship", {"arm": arm}))

    def _call(self, method: str, name: str, action: str = "", body: Any = None) -> Any:
        return self._connection.call(method, f"/experiments/{segment(name)}{action}", body)
