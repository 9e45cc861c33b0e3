"""Schemathesis makes up requests, valid and not, from the API's own description."""

import os

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from dotori.server.app import create_api

EXAMPLES = int(os.environ.get("DOTORI_FUZZ_EXAMPLES", 8))
"""For each operation."""

API = schemathesis.openapi.from_dict(create_api().openapi())
OPERATIONS = [result.ok() for result in API.get_all_operations()]


@pytest.mark.parametrize("operation", OPERATIONS, ids=lambda operation: operation.label)
def test_no_request_causes_a_server_error(server, operation):
    named = {"path_parameters": {"name": "fuzzed"}} if "{name}" in operation.path else {}
    cases = operation.as_strategy(**named)
    if operation.body or operation.query:
        cases |= operation.as_strategy(schemathesis.GenerationMode.NEGATIVE, **named)

    @given(cases)
    @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=HealthCheck)
    def check(case):
        # A made-up crawl must never visit its made-up host, even if the queue were to run.
        if isinstance(case.body, dict) and case.path.endswith(("/tasks", "/schedules")):
            case.body["kind"] = ("rebuild", "backup")[len(case.body) % 2]
        case.call_and_validate(
            server.url,
            headers={"Authorization": f"Bearer {server.admin_key}"},
            checks=[not_a_server_error, response_schema_conformance],
        )

    check()
