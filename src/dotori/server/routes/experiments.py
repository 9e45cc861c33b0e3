"""A/B tests and interleaving."""

from typing import Any

from pydantic import BaseModel

from dotori.collection import Collection
from dotori.experiments.history import Moment
from dotori.experiments.report import Report
from dotori.model.experiments import Experiment, Plan, Traffic
from dotori.model.options import Options
from dotori.model.strategies import RECOMMENDERS, STRATEGIES
from dotori.server.access.guards import Manager, Reader
from dotori.server.routing import new_router
from dotori.stats.power import SampleSize, SizeRequest, sample_size

router = new_router("Experiments")


class Experiments(BaseModel):
    experiments: list[Experiment]


class History(BaseModel):
    moments: list[Moment]


class Strategies(BaseModel):
    search: list[str]
    recommend: list[str]


class Assignment(BaseModel):
    arm: str | None


class Ramp(Options):
    traffic: Traffic


class Shipment(Options):
    arm: str | None = None
    """Unset, it is the winner."""


@router.post("/experiments", status_code=201)
async def start_experiment(caller: Manager, plan: Plan) -> Experiment:
    """Fix a plan, and begin to serve its arms."""
    return Experiment.model_validate(await caller.write(_call, "start", **dict(plan)))


@router.get("/experiments")
def list_experiments(caller: Manager) -> Experiments:
    return Experiments(experiments=list(caller.collection.experiments))


@router.get("/experiments/{experiment}")
def report_experiment(caller: Manager, experiment: str) -> Report:
    """The evidence so far, and the verdict if one is due."""
    return caller.collection.experiments.report(experiment)


@router.get("/experiments/{experiment}/history")
def get_experiment_history(caller: Manager, experiment: str) -> History:
    """The primary metric and the guardrails, as they stood at up to 24 moments of the run."""
    return History(moments=caller.collection.experiments.history(experiment))


@router.get("/experiments/{experiment}/users/{user:text}")
def get_arm(caller: Manager, experiment: str, user: str) -> Assignment:
    """The arm that a user gets. Asking is no exposure."""
    return Assignment(arm=caller.collection.experiments.arm_of(experiment, user))


@router.post("/experiments/{experiment}/ramp")
async def ramp_experiment(caller: Manager, experiment: str, ramp: Ramp) -> Experiment:
    """Change the share of users who take part. Nobody changes arm."""
    return Experiment.model_validate(await caller.write(_call, "ramp", experiment, ramp.traffic))


@router.post("/experiments/{experiment}/stop")
async def stop_experiment(caller: Manager, experiment: str) -> Report:
    return Report.model_validate(await caller.write(_call, "stop", experiment))


@router.post("/experiments/{experiment}/ship")
async def ship_experiment(caller: Manager, experiment: str, shipment: Shipment) -> Experiment:
    """Stop, and give everyone the winner, or the arm that is named."""
    return Experiment.model_validate(await caller.write(_call, "ship", experiment, shipment.arm))


@router.post("/sample-size")
def get_sample_size(caller: Manager, request: SizeRequest) -> SampleSize:
    """The users and the days that it takes to detect a lift."""
    return sample_size(**dict(request))


@router.get("/strategies")
def list_strategies(caller: Reader) -> Strategies:
    """The strategies that a request or an arm may name."""
    return Strategies(search=list(STRATEGIES), recommend=list(RECOMMENDERS))


def _call(collection: Collection, method: str, /, *arguments: Any, **options: Any) -> Any:
    return getattr(collection.experiments, method)(*arguments, **options)
