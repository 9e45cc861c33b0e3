def test_the_history_grows_towards_the_report(shop, arms, visit):
    plan = {"metric": "conversion", "guardrails": ["revenue"], "sequential": True, "salt": "s"}
    shop.experiments.start("e", arms=arms, **plan)
    assert shop.experiments.history("e") == []
    visit(96, value=5)

    moments, report = shop.experiments.history("e"), shop.experiments.report("e")

    assert [sum(moment.users.values()) for moment in moments] == list(range(4, 97, 4))
    assert moments[-1].metrics == {name: report.metrics[name] for name in ("conversion", "revenue")}
    # The purchases were made after the last search, so no earlier moment knows of them.
    assert moments[-2].metrics["conversion"].arms["brands"].value == 0


def test_the_history_withholds_what_a_fixed_test_withholds(shop, arms, visit):
    shop.experiments.start("e", arms=arms, salt="s")
    visit(48)
    outcomes = [each.metrics["click_rate"].arms["brands"] for each in shop.experiments.history("e")]
    assert outcomes[-1].value == 1
    assert [outcome.against_control for outcome in outcomes] == [None] * 24
