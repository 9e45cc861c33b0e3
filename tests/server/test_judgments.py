import pytest

from tests.servers import refusal


def test_grades_merge_and_a_set_ends_with_its_last_one(notes):
    def judge(changes):
        notes.patch("/judgments/봄", json=changes).raise_for_status()
        return notes.get("/judgments/봄").json().get("grades")

    assert judge({" lamp ": {"a": 3, "b": 0}, "노트북": {"7": 1}}) == {
        "lamp": {"a": 3, "b": 0},
        "노트북": {"7": 1},
    }
    assert judge({"lamp": {"a": 1, "b": None, "c": 2}, "노트북": None}) == {
        "lamp": {"a": 1, "c": 2}
    }
    assert notes.get("/judgments").json()["sets"] == [{"name": "봄", "queries": 1, "judgments": 2}]
    assert notes.delete("/judgments/봄").status_code == 204
    assert refusal(notes.get("/judgments/봄")) == refusal(notes.delete("/judgments/봄"))
    assert notes.get("/judgments").json()["sets"] == []


@pytest.mark.parametrize(
    "bad", [{"q": {"a": 4}}, {"q": {"a": True}}, {" ": {"a": 1}}, {"q": {"": 1}}, {"q": ["a"]}]
)
def test_one_bad_grade_stores_nothing(notes, bad):
    reply = notes.patch("/judgments/set", json={"good": {"a": 1}, **bad})
    assert refusal(reply) == (400, "invalid_request")
    assert refusal(notes.get("/judgments/set")) == (404, "not_found")
