import dotori


def test_workers_serve_the_arms_and_then_what_is_shipped(server):
    client = server.client(server.admin_key, "tested")
    client.post("/documents", json=[{"id": "1", "title": "laptop"}])

    def forgives(user):
        return client.post("/search", json={"query": "laptpo", "user": user}).json()["total"]

    plan = {"name": "e", "arms": ["default", "bm25"], "guardrails": ["latency"]}
    assert client.post("/experiments", json=plan).status_code == 201
    assert client.post("/experiments", json=plan).status_code == 400
    for user in map(str, range(8)):
        arm = client.get(f"/experiments/e/users/{user}").json()["arm"]
        assert forgives(user) == (arm == "default")
    assert client.get("/experiments/e").json()["status"] == "running"
    server.wait_for(lambda: client.get("/experiments/e/history").json()["moments"])
    assert client.get("/experiments/f").status_code == 404
    assert client.post("/experiments/e/ramp", json={"traffic": 0.5}).json()["traffic"] == 0.5
    assert client.post("/experiments/e/stop").json()["status"] == "inconclusive"
    client.post("/experiments/e/ship", json={"arm": "bm25"}).raise_for_status()
    assert client.get("/experiments").json()["experiments"][0]["shipped"] == "bm25"
    assert not forgives(None)


def test_a_plan_is_sized_as_in_python(notes):
    plan = {"baseline": 0.04, "min_effect": 0.15, "daily_users": 5_000}
    assert notes.post("/sample-size", json=plan).json() == vars(dotori.sample_size(**plan))
    for absurd in ({"baseline": 4}, {"baseline": 1e-9, "min_effect": 1e-6}):
        assert notes.post("/sample-size", json=plan | absurd).status_code == 400


def test_each_listed_strategy_is_one_that_the_settings_take(notes, collection):
    for surface, names in notes.get("/strategies").json().items():
        assert "default" in names
        for name in names:
            collection.configure({"strategies": {surface: name}})
