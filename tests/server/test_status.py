import json
import re

from prometheus_client.parser import text_string_to_metric_families


def sample(server, name, **labels):
    families = text_string_to_metric_families(server.admin.get("/metrics").text)
    samples = (each for family in families for each in family.samples)
    return sum(each.value for each in samples if (each.name, each.labels) == (name, labels))


def test_metrics_count_the_requests_of_all_workers(server):
    labels = {"collection": "shop", "operation": "list_fields", "status": "200"}
    before = sample(server, "dotori_requests_total", **labels)
    for _ in range(30):
        server.admin.get("/collections/shop/fields", headers={"Connection": "close"})
    server.wait_for(lambda: sample(server, "dotori_requests_total", **labels) == before + 30)
    assert sample(server, "dotori_documents", collection="shop") == 4


def test_a_caller_cannot_make_up_metric_labels(server):
    server.client().post("/collections/invented/search")
    assert "invented" not in server.admin.get("/metrics").text


def test_each_request_is_one_json_line_without_the_query(server):
    server.admin.get("/collections/shop/documents/a%0Ab?query=embarrassing")
    line = server.wait_for(lambda: re.search(r".*documents/a%0Ab.*\n", server.output))
    expected = {"status": 404, "error": "not_found", "key": "admin", "method": "GET"}
    assert json.loads(line[0]).items() >= expected.items()
    assert "embarrassing" not in server.output


def test_the_api_reference_loads_nothing_from_another_host(server):
    visitor = server.client()
    addresses = re.findall(r"""(?:src=|href=|url: )["'](.*?)["']""", visitor.get("/docs").text)
    assert len(addresses) >= 3
    for address in addresses:
        assert re.match("/[^/]", address)
        assert visitor.get(address).is_success
