import json


def test_tasks_are_submitted_scheduled_listed_and_cancelled(quick_cli, collection):
    task = json.loads(quick_cli("tasks", "collection", "--submit", "rebuild", "--json").stdout)
    options = '{"keep": 7}'
    quick_cli("tasks", "collection", "--submit", "backup", "--options", options, "--every", "6h")
    assert " cancelled " in quick_cli("tasks", "collection", "--cancel", task["id"]).stdout
    lines = quick_cli("tasks", "collection").stdout.splitlines()
    assert lines[0].split()[:3] == [task["id"], "rebuild", "cancelled"]
    assert lines[-1].split()[1:4] == ["backup", "every", "6h,"]


def test_options_that_are_not_json_are_explained(quick_cli, collection):
    done = quick_cli("tasks", "collection", "--submit", "backup", "--options", "keep=7")
    assert (done.returncode, "--options is not JSON" in done.stderr) == (1, True)
