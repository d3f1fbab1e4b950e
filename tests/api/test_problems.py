import pytest

from tests.support.http import HttpStudy, definition, refused
from tests.support.lab import number


@pytest.mark.parametrize(
    ("literal", "shown"), [("NaN", "nan"), ("1e999", "inf"), ("true", True), ('"3,1"', "3,1"), ("[]", None)]
)
def test_what_is_no_number_is_named_with_its_value_and_the_remedy(api, literal, shown):
    study = HttpStudy.create(api)
    study.ask()
    with study.unchanged():
        response = api.post(f"{study.path}/trials/1/tell", content=f'{{"values": {{"y": {literal}}}}}')
    assert "give a finite number" in refused(response, 422, "values.y")
    assert response.json()["errors"][0]["value"] == shown


@pytest.mark.parametrize(
    ("fields", "field", "remedy"),
    [
        ({"parameters": [number("x", 5, 1)]}, "parameters[0]", "swap them"),
        ({"parameters": [number("x", 0, "1")]}, "parameters[0].high", "number"),
        ({"parameters": [{"name": "x", "type": "float"}]}, "parameters[0]", "continuous, integer"),
        ({"parameters": [number("x\0")]}, "parameters[0].name", "remove it"),
        ({"parameters": [number(f"x{index}") for index in range(201)]}, "parameters", "at most 200"),
        ({"objectives": [{"name": "y", "goal": "max"}]}, "objectives[0].goal", "'maximize'"),
        ({"name": "a/b"}, "name", "letters, digits"),
        ({"sead": 1}, "sead", "spelling"),
    ],
)
def test_a_bad_definition_is_named_with_the_remedy(api, fields, field, remedy):
    assert remedy in refused(api.post("/v1/studies", json=definition(**fields)), 422, field)


def test_a_bad_address_is_a_problem_too(api):
    refused(api.get("/v1/studies?archive=true"), 422, "archive")
    refused(api.get("/v1/studies/a%00b"), 422, "study")
    assert "/docs" in refused(api.get("/v1/nothing"), 404)
    response = api.delete("/v1/studies/lab")
    refused(response, 405)
    assert {"GET", "PATCH"} <= set(response.headers["Allow"].split(", "))


@pytest.mark.parametrize("wrong", [None, "text"])
def test_a_long_list_names_every_bad_row_up_to_a_limit(api, wrong):
    study = HttpStudy.create(api)
    rows = [{"parameters": {"x": wrong if index in (17, 300) else 1, "gas": "Air"}} for index in range(301)]
    refused(study.post("/trials", trials=rows), 422, "trials[17].parameters.x", "trials[300].parameters.x")
    refused(study.post("/trials", trials=5_000 * rows[-1:]), 422, *map("trials[{}].parameters.x".format, range(1_000)))
