import pytest
from pydantic import ValidationError

from probo.schema.trial import Ask, Tell


def test_null_stands_for_a_field_that_is_left_out():
    assert Ask(count=None, fixed=None, station=None) == Ask()
    assert Tell(values={"y": 1}, sd=None, parameters=None, metadata=None) == Tell(values={"y": 1})


def test_metadata_may_nest():
    metadata = {"rig": {"lens": [20, "x", None, True, 0.5]}, "batch": 7}
    assert Tell(values={"y": 1}, metadata=metadata).metadata == metadata


@pytest.mark.parametrize("item", [[float("nan")], {"a\0": 1}, ["\ud800"], [[[[[[[[[1]]]]]]]]], [0] * 5000])
def test_metadata_that_could_not_be_stored_is_refused(item):
    with pytest.raises(ValidationError, match="finite number"):
        Tell(values={"y": 1}, metadata={"rig": item})
