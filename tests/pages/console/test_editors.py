import json
import re

import pytest
from playwright.sync_api import expect

from tests.pages.console.browsing import card, press, row


@pytest.fixture(autouse=True)
def restored(desk):
    yield
    desk.configure(dict.fromkeys(["synonyms", "rules", "weights", "b", "k1"]))


def found(collection, query):
    return [hit.id for hit in collection.search(query, log=False)]


def test_synonyms_are_added_edited_and_removed_beside_someone_elses(console, desk):
    page = console("desk #1", "synonyms?add=couch")
    desk.configure({"synonyms": [["1,5 l", "bottle"]]})
    press(page, "Add")
    expect(page.get_by_role("alert")).to_contain_text("needs two or more words")
    page.get_by_label("Words").fill("couch, sofa\nlight => lamp")
    press(page, "Add")
    press(row(page, "bottle"), "Edit")
    expect(page.get_by_role("dialog").get_by_label("Words")).to_have_value(r"1\,5 l, bottle")
    page.keyboard.press("Escape")
    assert found(desk, "couch") == ["sofa"]
    press(row(page, "couch"), "Remove")
    expect(row(page, "couch")).to_have_count(0)
    assert found(desk, "couch") == []
    press(page, "Undo")
    expect(row(page, "couch")).to_be_visible()
    assert desk.settings.model_dump(mode="json")["synonyms"] == [
        ["1,5 l", "bottle"],
        {"query": ["light"], "finds": ["lamp"]},
        ["couch", "sofa"],
    ]


def test_a_pin_is_made_by_finding_its_document_and_becomes_another_kind_of_rule(console, desk):
    page = console("desk #1", "rules?add=lamp")
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Name").fill("launch")
    dialog.get_by_label("Find a document to add").fill("sof")
    press(dialog, "Add")
    dialog.get_by_label("Positions").fill("2")
    press(dialog, "Save")
    press(row(page, "launch"), "Edit")
    assert found(desk, "lamp")[1] == "sofa"
    dialog.get_by_role("radio", name="Hide").check()
    dialog.get_by_label("Document ids").fill("")
    dialog.get_by_label("Or a filter").fill("title = ")
    press(dialog, "Save")
    expect(dialog.get_by_role("alert")).to_be_visible()
    dialog.get_by_label("Or a filter").fill("title = Bulb")
    press(dialog, "Save")
    expect(row(page, "launch")).to_contain_text("Hide")
    assert sorted(found(desk, "lamp")) == ["desk", "floor"]


def test_settings_change_only_where_they_were_touched(console, desk):
    page = console("desk #1", "settings")
    before = desk.settings.model_dump(exclude_unset=True)
    ranking, everything = card(page, "Ranking"), card(page, "All settings").get_by_label("JSON")
    for save in page.get_by_role("button", name="Save").all():
        with page.expect_response("**/settings") as saved:
            save.click()
        assert saved.value.request.post_data_json == {}
    ranking.locator("[name=b]").fill("7")
    press(ranking, "Save")
    expect(ranking.get_by_role("alert")).to_contain_text("less than or equal to 1")
    ranking.locator("[name=b]").fill("0.4")
    press(ranking, "Save")
    expect(everything).to_have_value(re.compile('"b": 0.4'))
    assert desk.settings.model_dump(exclude_unset=True) == before | {"b": 0.4}

    edited = json.loads(everything.input_value()) | {"weights": {"text": 2}}
    del edited["b"]
    everything.fill(json.dumps(edited))
    press(card(page, "All settings"), "Save")
    expect(ranking.locator("[name=b]")).to_have_value("0.75")
    assert desk.settings.model_dump(exclude_unset=True) == before | {"weights": {"text": 2}}


def test_a_key_works_until_it_is_revoked_and_a_page_until_it_is_private(console, server):
    def total(key):
        reply = server.client(key, "desk%20%231").post("search", json={})
        return reply.json().get("total", reply.status_code)

    page = console("desk #1", "keys")
    dialog = page.get_by_role("dialog")
    press(page, "New key")
    dialog.get_by_label("What it is for").fill("kiosk")
    dialog.get_by_label("Only documents that pass").fill("title = Sofa")
    press(dialog, "Create")
    key = dialog.locator("[readonly]").input_value()
    press(dialog, "Done")
    assert total(key) == 1
    press(row(page, "kiosk"), "Revoke")
    press(dialog, "Revoke")
    expect(page.get_by_text("No keys yet")).to_be_visible()
    assert total(key) == 401

    press(page, "Publish")
    press(dialog, "Publish")
    expect(page.get_by_text("Published")).to_be_visible()
    assert total(None) == 4
    press(page, "Make private")
    expect(page.get_by_text("Nothing is allowed")).to_be_visible()
    assert total(None) == 401
