"""Who gets which arm. It is a pure function of the salt and the user, so nothing is stored."""

from bisect import bisect
from hashlib import blake2b
from itertools import accumulate

from dotori.model.experiments import Experiment, Plan


def lot(plan: Plan, purpose: str, user: str) -> float:
    """A number from 0 to below 1, unrelated to that of any other plan, purpose or user."""
    text = "\0".join([plan.salt or "", plan.name, purpose, user])
    digest = blake2b(text.encode(errors="replace"), digest_size=6).digest()
    return int.from_bytes(digest) / 2**48


def takes_part(experiment: Experiment, user: str) -> bool:
    """This lot is not the arm's, so a change of traffic moves nobody between arms."""
    return lot(experiment.plan, "traffic", user) < experiment.traffic


def arm_of(plan: Plan, user: str) -> str:
    *edges, total = accumulate(arm.weight for arm in plan.arms.values())
    return list(plan.arms)[bisect(edges, total * lot(plan, "arm", user))]
