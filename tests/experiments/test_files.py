import pytest

import dotori


@pytest.fixture
def analyze(tmp_path):
    def run(rows, header="arm,value", **options):
        (path := tmp_path / "test.csv").write_text("\n".join([header, *rows]), "utf-8")
        return dotori.analyze_experiment(path, **{"arm": "arm", "metric": "value", **options})

    return run


def rows(arm, yes, users, words=("1", "0")):
    return [f"{arm},{words[n >= yes]}" for n in range(users)]


@pytest.mark.parametrize("words", [("1", "0"), ("TRUE", "FALSE"), ("Y", "N"), ("yes", "no")])
def test_a_yes_or_no_gets_the_z_test(analyze, words):
    report = analyze(rows("new", 90, 300, words) + rows("old", 60, 300, words))
    assert report.p_value == dotori.compare_proportions(60, 300, 90, 300).p_value
    assert report.verdict == (
        "new wins: value with new is 50.0% higher than with old "
        "(95% interval +13.5% to +102.7%, p = 0.0047)."
    )


def test_none_against_none_has_no_winner_and_no_lift(analyze):
    report = analyze(rows("a", 0, 30) + rows("b", 0, 40))
    assert (report.winner, report.lift, report.p_value) == (None, None, 1)


def test_the_control_wins_if_lower_is_better(analyze):
    assert analyze(rows("a", 60, 300) + rows("b", 90, 300), lower_is_better="value").winner == "a"


def test_a_third_arm_raises_the_bar(analyze):
    two = rows("a", 60, 300) + rows("b", 82, 300)
    assert (analyze(two).winner, analyze(two + rows("c", 60, 300)).winner) == ("b", None)


def test_a_few_users_prove_nothing(analyze):
    assert analyze(rows("a", 0, 4) + rows("b", 4, 4)).status == "inconclusive"


def test_a_narrow_interval_rules_the_effect_out(analyze):
    report = analyze(rows("a", 500, 1_000) + rows("b", 505, 1_000), min_effect=0.2)
    assert report.status == "no_difference"


def test_an_unplanned_split_voids_the_verdict(analyze):
    uneven = rows("a", 90, 900) + rows("b", 50, 100)
    assert (analyze(uneven).status, analyze(uneven).winner) == ("invalid", None)
    assert analyze(uneven, split={"a": 9, "b": 1}).winner == "b"


def test_a_guardrail_tolerates_what_it_is_told_to(analyze):
    table = [f"{row},{100 + n % 3}" for n, row in enumerate(rows("a", 60, 300))]
    table += [f"{row},{110 + n % 3}" for n, row in enumerate(rows("b", 120, 300))]
    options = {"header": "arm,value,ms", "lower_is_better": "ms"}
    assert analyze(table, guardrails={"ms": 0.05}, **options).winner is None
    assert analyze(table, guardrails={"ms": 0.2}, **options).winner == "b"


def test_rows_are_combined_by_user_and_a_rate_gets_the_delta_method(analyze):
    table = ["a,1,u1,1", "a,1,u1,1", "a,0,u2,2", "b,1,u3,4", "b,0,u4,1", "a,1,u5,1", "b,1,u5,1"]
    report = analyze(table, "arm,value,user_id,views", per="views")
    result = report.metrics["value per views"]
    assert (report.users, result.test) == ({"a": 2, "b": 2}, "delta")
    assert [outcome.value for outcome in result.arms.values()] == [0.5, 0.2]
    assert "more than one arm" in report.notes[0]


def test_an_arm_is_the_same_in_any_case_or_width(analyze):
    assert analyze(["old,1", "OLD,0", "new,1", "ｎｅｗ,1"]).users == {"old": 2, "new": 2}


def test_an_empty_value_is_not_guessed_at(analyze):
    table = ["a,$4", "a,", "b,$6", "b,$2"]
    with pytest.raises(dotori.DotoriError, match=r"row 3.*--empty"):
        analyze(table)
    assert (analyze(table, empty="zero").lift, analyze(table, empty="skip").users["a"]) == (1, 1)


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (["a,1", "b,2", "b,3", "b,lots"], {}, 'row 5: "lots"'),
        (["a,1", "a,2"], {}, "two arms"),
        (["a,1", "b,2"], {"metric": "valeu"}, 'Did you mean "value"'),
        (["a,1", "b,2"], {"control": "c"}, "The arms are: a, b"),
        ([f"u{n},1" for n in range(30)], {}, "over 20 values"),
    ],
)
def test_a_bad_table_is_explained(analyze, table, options, message):
    with pytest.raises(dotori.DotoriError, match=message):
        analyze(table, **options)
