import pytest

from probo import Client, demo, errors


def test_a_definition_may_be_a_model(client, definition):
    model = demo.definition(definition["name"])
    assert client.create_study(model).info().parameters == model.parameters


def test_a_name_is_taken_once(client, study, definition):
    with pytest.raises(errors.Conflict):
        client.create_study(definition)


@pytest.mark.parametrize("suffix", ["?x", "#x", " ", "%20", "/trials/1", "/.."])
def test_a_name_cannot_lead_to_another_address(client, study, suffix):
    study.ask()
    with pytest.raises(errors.NotFound):
        client.study(study.name + suffix).info()


def test_archived_studies_are_listed_apart(client, study):
    def listed(**query):
        return study.name in [summary.name for summary in client.studies(**query)]

    assert (listed(), listed(archived=True)) == (True, False)
    study.edit(archived=True)
    assert (listed(), listed(archived=True)) == (False, True)


def test_a_drafted_study_takes_its_own_table(client, definition):
    table = b"dose;solvent;yield;cost\n1,5;water;10,5;3\n2,5;ethanol;30,25;4\n4;water;20;5\n"
    draft = client.draft(table, name=definition["name"], objectives=["yield", "cost"])
    study = client.create_study(draft.definition)
    assert study.import_file(table).added == 3
    assert study.trial(2).values == {"yield": 30.25, "cost": 4}


def test_an_export_restores_under_another_name(client, study, tmp_path):
    study.tell(study.ask().number, {"G/D ratio": 3.1})
    study.export(tmp_path / "study.json")
    assert client.restore(tmp_path / "study.json", name=f"{study.name}-copy").trials() == study.trials()


def test_a_token_works_until_it_is_revoked(client, study, shared_server):
    issued = client.create_token(study.name, "read", studies=[study.name])
    with Client(shared_server.url, issued.token) as reader:
        assert [summary.name for summary in reader.studies()] == [study.name]
        with pytest.raises(errors.Forbidden):
            reader.study(study.name).ask()
        client.revoke_token(study.name)
        with pytest.raises(errors.Unauthorized):
            reader.studies()
    assert next(token for token in client.tokens() if token.name == study.name).revoked_at
