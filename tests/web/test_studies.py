from probo import demo


def test_an_empty_server_offers_the_demo_and_loads_it_once(api, visitor):
    empty = visitor.open("/")
    for _ in range(2):
        assert f"Run trial {demo.EXPERIMENTS + 1}" in empty.press("Load the demo").text
    assert len(api.get("/v1/studies/demo/trials").json()["trials"]) == demo.EXPERIMENTS + 1


def test_the_list_shows_progress_the_best_result_and_what_waits(visitor, create, stored):
    create(results=3)
    best = max(stored()[:3], key=lambda trial: trial["values"]["G/D ratio"])
    text = visitor.open("/").text
    assert f"in trial {best['number']} G/D ratio {best['values']['G/D ratio']:g} 3 results 1 waiting" in text
