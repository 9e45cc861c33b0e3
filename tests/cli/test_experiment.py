import json


def test_an_experiment_is_started_ramped_reported_and_shipped(quick_cli, collection):
    def run(verb, *arguments):
        return quick_cli("experiment", verb, collection.folder, *arguments)

    collection.add([{"id": "a", "title": "lamp"}])
    arms = "--arm", "default", "--arm", 'flat={"settings": {"b": 0}}'
    assert "100% of users" in run("start", "e", *arms, "--guardrail", "latency=0.2").stdout
    collection.search("lamp", user="u1")
    collection.export_user("u1")
    assert "20% of users" in run("ramp", "e", "--traffic", 0.2).stdout
    assert sum(json.loads(run("report", "e", "--json").stdout)["users"].values()) == 1
    assert "latency (guardrail)" in run("report", "e").stdout
    assert "No verdict until" in run("ship", "e").stderr
    run("ship", "e", "--arm", "flat")
    assert ("shipped flat" in run("list").stdout, collection.settings.b) == (True, 0)


def test_a_table_is_analysed_as_json(quick_cli, tmp_path):
    (tmp_path / "t.csv").write_text("group,bought\n" + "a,0\n" * 30 + "b,0\n" * 40)
    options = "--arm", "group", "--metric", "bought", "--json"
    report = json.loads(quick_cli("experiment", "analyze", "t.csv", *options).stdout)
    assert (report["winner"], report["lift"], report["p_value"]) == (None, None, 1)


def test_the_calculator_gives_users_and_days(quick_cli):
    options = "--baseline", 0.04, "--min-effect", 0.15, "--daily-users", 5_000
    printed = quick_cli("experiment", "size", *options).stdout
    assert printed == "17,943 users in each arm, 35,886 in all. Days needed: 8.\n"


def test_a_folder_is_not_taken_for_a_table(quick_cli):
    done = quick_cli("experiment", "analyze", ".", "--arm", "version", "--metric", "bought")
    assert (done.returncode, done.stderr) == (1, ". is a folder. Name the file of records in it.\n")
