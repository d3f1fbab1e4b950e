import pytest

SETTINGS = {"power": 1000, "time": 0.1 + 0.2, "pressure": 250, "gas": "Air"}
SAVE, REASON = "Save the correction", "Reason for the correction"


@pytest.fixture
def add(api, create):
    """Adds trials from number 2 on."""
    create()
    return lambda *trials: api.post(
        "/v1/studies/s/trials", json={"trials": [{"parameters": SETTINGS} | trial for trial in trials]}
    ).raise_for_status()


def test_a_correction_changes_only_what_was_touched(api, visitor, add, stored):
    details = {"label": "A\n1", "note": " two\r\nlines ", "sd": {"G/D ratio": 1 / 3}, "metadata": {"lot": 7}}
    add({"values": {"G/D ratio": [1.234]}, "measured_at": "2026-03-14T09:30:15+01:00", **details})
    parameters = api.get("/v1/studies/s").json()["parameters"]
    parameters[3]["choices"].remove("Air")
    api.patch("/v1/studies/s", json={"parameters": parameters}).raise_for_status()
    before = stored()[1]
    visitor.open("/studies/s/trials/2").fill("power (mW)", "1100").fill(REASON, "misread").press(SAVE)
    after = stored()[1]
    assert after == before | {"parameters": SETTINGS | {"power": 1100}, "updated_at": after["updated_at"]}


def test_a_correction_does_not_undo_one_made_meanwhile(api, visitor, add, stored):
    add({"values": {"G/D ratio": 31}})
    page = visitor.open("/studies/s/trials/2")
    api.patch("/v1/studies/s/trials/2", json={"values": {"G/D ratio": 3.1}, "reason": "typo"})
    page.fill("Note", "cloudy").fill(REASON, "forgot the note").press(SAVE)
    assert (stored()[1]["values"], stored()[1]["note"]) == ({"G/D ratio": 3.1}, "cloudy")


def test_a_correction_needs_a_reason_and_shows_in_the_history(visitor, add, stored):
    add({"values": {"G/D ratio": 31}, "note": "cloudy"})
    page = visitor.open("/studies/s/trials/2").fill("G/D ratio", "3,1").fill("Note", "").press(SAVE)
    assert (page.error(REASON), page.value("G/D ratio")) == ("Fill this in.", "3,1")
    page = page.fill(REASON, "a slip").press(SAVE)
    assert (stored()[1]["values"], stored()[1]["note"]) == ({"G/D ratio": 3.1}, None)
    assert all(text in page.text for text in ("Corrected by admin", "“a slip”", "G/D ratio: 31 → 3.1"))


def test_a_trial_is_excluded_and_taken_back(visitor, add, stored):
    add({"values": {"G/D ratio": 3}})
    page = visitor.open("/studies/s/trials/2")
    for excluded in (True, False):
        page = page.tick("Exclude it from the model, but keep it on record").fill(REASON, "checked").press(SAVE)
        assert stored()[1]["excluded"] is excluded


def test_a_failed_trial_can_turn_out_to_have_a_result(visitor, add, stored):
    add({"status": "failed"})
    page = visitor.open("/studies/s/trials/2").fill("G/D ratio", "3").fill(REASON, "found it").press(SAVE)
    assert "give its status" in page.error("Status")
    page.fill("Status", "completed").press(SAVE)
    assert (stored()[1]["status"], stored()[1]["values"]) == ("completed", {"G/D ratio": 3})


def test_the_table_sorts_across_its_pages_with_empty_cells_last(visitor, add):
    add(*({"values": {"G/D ratio": (number * 37) % 101}} for number in range(101)))
    highest = visitor.open("/studies/s/trials").follow("G/D ratio")
    assert highest.column(2) == [str(value) for value in range(100, 0, -1)]
    assert highest.follow("Next").column(2) == ["0", ""]
    assert highest.follow("G/D ratio").follow("Next").column(2) == ["100", ""]


def test_an_experiment_of_the_lab_is_added_once(visitor, create, stored):
    create()
    page = visitor.open("/studies/s/add").fill("power (mW)", "10,5").fill("G/D ratio", "2").press("Add the experiment")
    assert page.error("gas") == "Fill this in."
    page = page.fill("time (s)", "8").fill("pressure (psi)", "250").fill("gas", "Air").press("Add the experiment")
    assert "whole number" in page.error("power (mW)")
    for _ in range(2):
        page.fill("power (mW)", "1000").press("Add the experiment")
    assert [(t["parameters"], t["values"]) for t in stored()[1:]] == [(SETTINGS | {"time": 8}, {"G/D ratio": 2})]
