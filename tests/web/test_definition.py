import pytest

CREATE, SAVE = "Create the study", "Save the definition"
CHOICES = "Choices, one on each line"


@pytest.fixture
def started(visitor):
    """The form for a new study with one parameter, one blank row and one objective."""
    page = visitor.open("/new").fill("Name of the study", "s").fill("Name", "yield", nth=2)
    return page.fill("Name", "water").fill("Low", "0,5").fill("High", "9")


def test_a_study_is_built_row_by_row_and_created_once(api, started):
    page = started.press("Add a parameter").fill("Name", "gas", nth=2).fill("Type", "categorical", nth=2)
    page = page.fill(CHOICES, "Air\n 1,4-dioxane\n\n", nth=2).press("Add a constraint")
    page = page.fill("Weight of water", "2").fill("Sum at most", "12").fill("Goal", "match").fill("Target", "7")
    assert [page.press(CREATE).response.url.path for _ in range(2)] == ["/studies/s"] * 2
    study = api.get("/v1/studies/s").json()
    water, gas = study["parameters"]
    assert (water["low"], water["high"], gas["choices"]) == (0.5, 9, ["Air", "1,4-dioxane"])
    assert study["constraints"] == [{"coefficients": {"water": 2}, "min": None, "max": 12}]
    assert study["objectives"][0]["target"] == 7


@pytest.mark.parametrize(
    ("label", "typed", "error"),
    [
        ("Name of the study", "my study", "only letters"),
        ("High", "1,000", "1.0 or 1000"),
        ("Low", "", "Fill this in"),
        ("Step", "-1", "greater than 0"),
    ],
)
def test_a_mistake_shows_beside_its_field(started, label, typed, error):
    page = started.fill(label, typed).press(CREATE)
    assert (page.status, page.value(label), page.value("Name")) == (422, typed, "water")
    assert error in page.error(label)


def test_an_error_finds_its_row_after_an_earlier_one_was_removed(started):
    page = started.fill("Name", "salt", nth=1).fill("Low", "5", nth=1).fill("High", "1", nth=1).press("Remove")
    page = page.press(CREATE)
    assert "must be below high" in page.control("Name").find_parent("fieldset").get_text()
    assert page.value("Name") == "salt"


def test_choices_on_one_line_are_questioned(started):
    page = started.fill("Type", "categorical").fill(CHOICES, "Air, Argon").press(CREATE)
    assert "line of its own" in page.error(CHOICES)


def test_an_edit_keeps_everything_that_it_did_not_touch(api, visitor, create):
    odd = 'a "b" <c>\n[0].d %41'
    create(
        description=" two\r\nlines ",
        parameters=[
            {"name": odd, "type": "continuous", "low": 1e-12, "high": 0.1 + 0.2, "log": True, "unit": "µ\nm"},
            {"name": "n", "type": "integer", "low": -(2**53), "high": 2**53, "step": 2},
            {"name": "level", "type": "discrete", "values": [1.234, 1 / 3]},
            {"name": "gas", "type": "categorical", "choices": ["Air", "two\nlines", "a, b"]},
        ],
        objectives=[{"name": "pH", "goal": "match", "target": 0, "min": -1 / 3}],
        constraints=[{"coefficients": {"level": 2 / 3, odd: 1, "n": 0}, "max": 100}],
        candidates=[{odd: 0.1, "n": 0, "level": 1.234, "gas": gas} for gas in ("Air", "a, b")],
        strategy={"acquisition": "lcb", "tau": 0, "c": 1.005, "kernel": "matern32"},
        replicates=True,
        seed=7,
    )
    before = api.get("/v1/studies/s").json()
    page = visitor.open("/studies/s/definition").press("Add a parameter").fill("Unit", "bar", nth=2)
    assert "parameters › level › unit: bar" in page.press(SAVE).text
    assert page.press(SAVE).status == 200
    before["parameters"][2]["unit"] = "bar"
    assert api.get("/v1/studies/s").json() == before


def test_an_edit_does_not_undo_a_change_made_meanwhile(api, visitor, create):
    create()
    page = visitor.open("/studies/s/definition").fill("High", "4000")
    api.patch("/v1/studies/s", json={"replicates": True})
    page = page.press(SAVE)
    assert (page.status, page.value("High")) == (409, "4000")
    assert api.get("/v1/studies/s").json()["replicates"]


def test_a_new_parameter_asks_for_the_value_that_it_had(visitor, create, stored):
    create()
    page = visitor.open("/studies/s/definition").press("Add a parameter")
    page = page.fill("Name", "humidity", nth=4).fill("Low", "20", nth=4).fill("High", "80", nth=4).press(SAVE)
    assert "give the value" in page.error("Its value in all trials so far")
    page.fill("Its value in all trials so far", "45,5").press(SAVE)
    assert stored()[0]["parameters"]["humidity"] == 45.5


def test_removing_a_parameter_does_not_quietly_change_a_constraint(api, visitor, create):
    create(constraints=[{"coefficients": {"power": 1, "time": 10}, "max": 5000}])
    page = visitor.open("/studies/s/definition").press("Remove").press(SAVE)
    assert (page.status, page.value("Weight of power")) == (422, "1")
    page.fill("Weight of power", "").press(SAVE)
    assert api.get("/v1/studies/s").json()["constraints"][0]["coefficients"] == {"time": 10}


def test_a_study_is_archived_and_restored(visitor, create):
    create()
    assert "Save the result" not in visitor.open("/studies/s/definition").press("Archive the study").text
    assert "Start your first study" in visitor.open("/").text
    page = visitor.open("/").follow("Archived studies").follow("s").follow("Definition")
    assert "Save the result" in page.press("Restore the study").text
