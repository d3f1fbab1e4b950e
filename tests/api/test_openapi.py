import re
import subprocess
import sys

from tests.support.http import ok

SESSION = [
    "create_study",
    "ask",
    "tell",
    "correct",
    "add_trials",
    "predict",
    "change_study",
    "create_token",
]


def test_the_examples_make_a_working_session(api):
    paths = ok(api.get("/openapi.json"))["paths"]
    calls = {call["operationId"]: (method, path, call) for path in paths for method, call in paths[path].items()}
    for method, path, call in map(calls.get, SESSION):
        example = call["requestBody"]["content"]["application/json"]["examples"]["graphene"]["value"]
        ok(api.request(method, path.format(study="graphene", number=1), json=example))


def test_the_documentation_loads_nothing_from_outside(api):
    del api.headers["Authorization"]
    page = api.get("/docs").text
    files = re.findall(r'(?:src|href)="(.*?)"', page)
    assert len(files) >= 2
    assert "://" not in page
    assert all(api.get(file).is_success for file in files)


def test_schemathesis_finds_no_server_error_and_no_breach_of_the_document(server, tmp_path):
    # JSON Schema cannot say that low is below high or that a name is a study's, so valid-looking input may be refused.
    options = "--checks all --exclude-checks positive_data_acceptance --phases examples,fuzzing --max-examples 5"
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json", *options.split()]
    command += ["--seed", "1", "--suppress-health-check", "all", "--header", f"Authorization: Bearer {server.token}"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
