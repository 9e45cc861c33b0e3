"""dotori experiment: plan, run and analyse A/B tests and interleaving."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import orjson
import typer

import dotori
from dotori.cli import reading
from dotori.cli.experiments import print_experiment, print_report, summary_of
from dotori.cli.options import AsJson, Folder, given, option
from dotori.cli.output import print_json, say
from dotori.model.errors import InvalidRequest

if TYPE_CHECKING:
    from dotori.collection.experimenting import Experiments

command = typer.Typer(
    no_args_is_help=True, help="Prove what is better, by A/B test or interleaving."
)


Name = Annotated[str, typer.Argument(metavar="NAME", help="The experiment's name.")]
MinEffect = Annotated[float | None, option("The least lift that matters; 0.05 is 5%.", "SHARE")]
Alpha = Annotated[float | None, option("The chance of a false winner; 0.05 if unset.", "SHARE")]
Traffic = Annotated[float | None, option("The share of users who take part.", "SHARE")]
Sequential = Annotated[bool, typer.Option("--sequential", help="Allow a verdict at any look.")]
Guardrails = Annotated[
    list[str] | None,
    option(
        "What must not worsen, or by at most a share. Repeatable.",
        "NAME[=SHARE]",
        "--guardrails",
        "--guardrail",
    ),
]


@command.command()
def size(
    baseline: Annotated[float, option("The metric's present value, such as 0.04.", "VALUE")],
    min_effect: Annotated[float, option("The least lift that matters; 0.05 is 5%.", "SHARE")],
    deviation: Annotated[float | None, option("Among users, if it is no share.", "VALUE")] = None,
    arms: Annotated[int | None, option("With the control; 2 if unset.", "N")] = None,
    daily_users: Annotated[float | None, option("New users in a day.", "N")] = None,
    traffic: Traffic = None,
    power: Annotated[float | None, option("The chance to find it; 0.8 if unset.", "SHARE")] = None,
    alpha: Alpha = None,
    sequential: Sequential = False,
    as_json: AsJson = False,
) -> None:
    """Work out how many users and days an A/B test needs."""
    options = given(deviation=deviation, arms=arms, daily_users=daily_users, traffic=traffic)
    options |= given(power=power, alpha=alpha, sequential=sequential)
    needed = dotori.sample_size(baseline, min_effect, **options)
    if as_json:
        print_json(needed)
        return
    days = f" Days needed: {needed.days:,}." if needed.days else ""
    say(f"{needed.users_per_arm:,} users in each arm, {needed.users:,} in all.{days}")


@command.command()
def start(
    folder: Folder,
    name: Name,
    arms: Annotated[
        list[str],
        option("A strategy, NAME=STRATEGY or NAME=JSON. Control first.", "ARM", "--arms", "--arm"),
    ],
    surface: Annotated[str | None, option("search (if unset) or recommend.", "NAME")] = None,
    interleave: Annotated[bool, typer.Option("--interleave", help="Mix two arms' hits.")] = False,
    metric: Annotated[str | None, option("What decides; click_rate if unset.", "NAME")] = None,
    guardrails: Guardrails = None,
    min_effect: MinEffect = None,
    days: Annotated[float | None, option("How long it runs; 14 if unset.", "N")] = None,
    traffic: Traffic = None,
    sequential: Sequential = False,
    alpha: Alpha = None,
    salt: Annotated[str | None, option("Of the assignment; random if unset.", "TEXT")] = None,
    as_json: AsJson = False,
) -> None:
    """Fix a plan, and begin to serve its arms."""
    plan = given(surface=surface, interleave=interleave, metric=metric, min_effect=min_effect)
    plan |= given(days=days, traffic=traffic, sequential=sequential, alpha=alpha, salt=salt)
    plan |= {"arms": _arms(arms), "guardrails": _shares(guardrails, "0")}
    with _experiments(folder) as experiments:
        print_experiment(experiments.start(name, **plan), as_json)


@command.command("list")
def list_all(folder: Folder, as_json: AsJson = False) -> None:
    """List the experiments, from oldest to newest."""
    with _experiments(folder) as experiments:
        if as_json:
            print_json({"experiments": [each.model_dump() for each in experiments]})
        else:
            say("\n".join(map(summary_of, experiments)) or "No experiments.")


@command.command()
def ramp(
    folder: Folder,
    name: Name,
    traffic: Annotated[float, option("The share of users who take part.", "SHARE")],
    as_json: AsJson = False,
) -> None:
    """Change the share of users who take part. Nobody changes arm."""
    with _experiments(folder) as experiments:
        print_experiment(experiments.ramp(name, traffic), as_json)


@command.command()
def report(folder: Folder, name: Name, as_json: AsJson = False) -> None:
    """Show the evidence so far, and the verdict if one is due."""
    with _experiments(folder) as experiments:
        print_report(experiments.report(name), as_json)


@command.command()
def stop(folder: Folder, name: Name, as_json: AsJson = False) -> None:
    """Give everyone the collection's own settings again."""
    with _experiments(folder) as experiments:
        print_report(experiments.stop(name), as_json)


@command.command()
def ship(
    folder: Folder,
    name: Name,
    arm: Annotated[str | None, option("Ship this one, whatever the verdict.", "NAME")] = None,
    as_json: AsJson = False,
) -> None:
    """Stop, and give everyone the winner."""
    with _experiments(folder) as experiments:
        print_experiment(experiments.ship(name, arm), as_json)


@command.command()
def analyze(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A table with a row for each user.")],
    arm: Annotated[str, option("The arm of each user.", "COLUMN")],
    metric: Annotated[str, option("A number, or a yes or no.", "COLUMN")],
    per: Annotated[str | None, option("Make the metric a rate of this.", "COLUMN")] = None,
    user: Annotated[str | None, option("Combine the rows of each user.", "COLUMN")] = None,
    control: Annotated[str | None, option("The arm to compare the others with.", "ARM")] = None,
    guardrails: Guardrails = None,
    lower_is_better: Annotated[list[str] | None, option("Repeatable.", "COLUMN")] = None,
    split: Annotated[list[str] | None, option("If unequal. One for each.", "ARM=WEIGHT")] = None,
    empty: Annotated[str | None, option("What an empty value is: zero or skip.", "WORD")] = None,
    min_effect: MinEffect = None,
    sequential: Sequential = False,
    alpha: Alpha = None,
    format: reading.Format = None,
    sheet: reading.Sheet = None,
    records_at: reading.RecordsAt = None,
    delimiter: reading.Delimiter = None,
    header_row: reading.HeaderRow = None,
    date_order: reading.DateOrder = None,
    decimal: reading.DecimalMark = None,
    as_json: AsJson = False,
) -> None:
    """Analyse an experiment that was run elsewhere."""
    options = given(arm=arm, metric=metric, per=per, user=user, control=control, empty=empty)
    options |= given(guardrails=_shares(guardrails, "0"), split=_shares(split, "") or None)
    options |= given(lower_is_better=lower_is_better, min_effect=min_effect, alpha=alpha)
    options |= given(sequential=sequential, format=format, sheet=sheet, records_at=records_at)
    options |= given(delimiter=delimiter, header_row=header_row)
    options |= given(date_order=date_order, decimal=decimal)
    print_report(dotori.analyze_experiment(file, **options), as_json)


@contextmanager
def _experiments(folder: Path) -> Iterator["Experiments"]:
    with dotori.open(folder, create=False) as collection:
        yield collection.experiments


def _arms(written: list[str]) -> dict[str, Any]:
    arms = {}
    for text in written:
        name, _, arm = text.partition("=")
        if name in arms:
            raise InvalidRequest(f'Two arms are named "{name}". Write each as NAME=STRATEGY.')
        try:
            arms[name] = orjson.loads(arm) if arm.lstrip().startswith("{") else arm or name
        except orjson.JSONDecodeError as error:
            raise InvalidRequest(f'The arm "{name}" is not valid JSON: {error}.') from None
    return arms


def _shares(written: list[str] | None, otherwise: str) -> dict[str, str]:
    parts = (text.partition("=") for text in written or [])
    return {name: share or otherwise for name, _, share in parts}
