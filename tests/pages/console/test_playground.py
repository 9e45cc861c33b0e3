import pytest
from playwright.sync_api import expect

from tests.pages.console.browsing import card, follow, press, row


def hits(pane):
    return pane.locator(".ranked > li")


def test_each_side_has_its_strategys_hits_and_a_bar_adds_up_to_the_score(console, desk):
    page = console("desk #1", "playground?q=desk+lampp")
    expect(card(page, "How it was understood")).to_contain_text("Respelled · Bdesk lamp")
    for title, strategy in {"A · bm25": "bm25", "B · default": "default"}.items():
        expected = desk.search("desk lampp", strategy=strategy, log=False).hits
        shown = hits(card(page, title)).evaluate_all(
            """hits => hits.map((hit) => [
                hit.dataset.id, [...hit.querySelectorAll(".parts i")].map((part) => part.title)
            ])"""
        )
        assert [id for id, _ in shown] == [hit.id for hit in expected]
        sums = [sum(float(part.rpartition(" ")[2]) for part in parts) for _, parts in shown]
        assert sums == pytest.approx([hit.score for hit in expected], abs=0.003)
    assert {"PageRank", "“lamp”"} <= set(page.locator(".legend li").all_inner_texts())


def test_a_strategy_that_cannot_answer_leaves_the_other_side_standing(console, desk):
    page = console("desk #1", "playground?q=lamp&a=semantic")
    expect(card(page, "A · semantic")).to_contain_text("cannot answer")
    expect(hits(card(page, "B · default"))).to_have_count(3)


def test_grades_are_stored_and_measured_as_evaluate_measures_them(console, desk, tmp_path):
    page = console("desk #1", "playground?q=lamp")
    page.get_by_label("Judgment set").select_option(label="New set…")
    page.get_by_role("dialog").get_by_label("Name").fill("봄")
    press(page, "Create")
    page.wait_for_url("**set=%EB%B4%84*")
    page.wait_for_selector("[aria-busy=true]", state="detached")
    a, b = card(page, "A · bm25"), card(page, "B · default")
    for title, grade in [("Desk lamp", 2), ("Desk lamp", 2), ("Bulb", 3), ("Floor lamp", 1)]:
        press(a.get_by_role("group", name=title), str(grade))
    expect(b.get_by_role("button", pressed=True)).to_have_text(["1", "3"])

    grades = {"bulb": 3, "floor": 1}
    report = desk.evaluate({"q": "lamp"}, {"q": grades}, strategy=["bm25", "default"])
    scores = [f"{result.metrics['ndcg@10']:.3f}" for result in report.strategies.values()]
    expect(page.locator(".ndcg b")).to_have_text(scores)

    follow(page, "Judgments")
    expect(row(page, "lamp").locator("td:has(.meter)")).to_have_text(scores)
    for name in ("queries.jsonl", "qrels.jsonl"):
        with page.expect_download() as download:
            press(page, f"↓ {name}")
        download.value.save_as(tmp_path / name)
    from_files = desk.evaluate(tmp_path / "queries.jsonl", tmp_path / "qrels.jsonl")
    assert from_files.strategies["default"].metrics == report.strategies["default"].metrics
    assert desk.analytics().totals.searches == 0
