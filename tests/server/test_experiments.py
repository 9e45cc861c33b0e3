from tests.servers import Server


def test_a_worker_serves_the_arms_and_then_what_is_shipped(collection):
    collection.add([{"id": "1", "title": "laptop"}])
    with Server(collection.folder, "--workers", 1) as server:
        client = server.client(server.admin_key)
        client.base_url = f"{server.url}/collections/collection"

        def forgives(user):
            return client.post("/search", json={"query": "laptpo", "user": user}).json()["total"]

        plan = {"name": "e", "arms": ["default", "bm25"], "guardrails": ["latency"]}
        assert client.post("/experiments", json=plan).status_code == 201
        assert client.post("/experiments", json=plan).status_code == 400
        for user in map(str, range(8)):
            arm = client.get(f"/experiments/e/users/{user}").json()["arm"]
            assert forgives(user) == (arm == "default")
        assert client.get("/experiments/e").json()["status"] == "running"
        assert client.get("/experiments/f").status_code == 404
        assert client.post("/experiments/e/ramp", json={"traffic": 0.5}).json()["traffic"] == 0.5
        assert client.post("/experiments/e/stop").json()["status"] == "inconclusive"
        client.post("/experiments/e/ship", json={"arm": "bm25"}).raise_for_status()
        assert client.get("/experiments").json()["experiments"][0]["shipped"] == "bm25"
        assert not forgives(None)
