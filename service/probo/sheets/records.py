"""Trials as the flat rows of a table. Light enough for the SDK."""

from collections.abc import Sequence
from typing import Any

from probo.schema.study import StudyDefinition
from probo.schema.trial import Trial
from probo.sheets.cells import as_cell, fold
from probo.sheets.headers import DETAIL_PREFIX, METADATA_PREFIX, Vocabulary

# Each column's header, and the field of a trial that fills it, with the key if that field is a mapping.
Layout = dict[str, tuple[str, str | None]]


def layout(definition: StudyDefinition, trials: Sequence[Trial]) -> Layout:
    """Columns that an import reads back as what they are. What the study has dropped since is among them."""

    def keys(field: str, first: Sequence[str] = ()) -> list[str]:
        return list(dict.fromkeys([*first, *(key for trial in trials for key in getattr(trial, field))]))

    parameters = keys("parameters", [parameter.name for parameter in definition.parameters])
    objectives = keys("values", [objective.name for objective in definition.objectives])
    taken = {fold(name) for name in parameters + objectives}

    def own(header: str) -> str:
        return DETAIL_PREFIX + header if fold(header) in taken else header

    columns: Layout = {own("study"): ("study", None), own("trial"): ("number", None), own("status"): ("status", None)}
    columns |= {name: ("parameters", name) for name in parameters}
    columns |= {name if name not in columns else own(name): ("values", name) for name in objectives}
    columns |= {own(f"{name} sd"): ("sd", name) for name in keys("sd")}
    details = ["label", "measured_at", "note"]
    details += [field for field in ("excluded", "reason") if any(getattr(trial, field) for trial in trials)]
    columns |= {own(field): (field, None) for field in details}
    vocabulary = Vocabulary(definition)
    for key in keys("metadata"):
        plain = key not in columns and not key.startswith(METADATA_PREFIX) and not vocabulary.claims(key)
        columns[key if plain else METADATA_PREFIX + key] = ("metadata", key)
    return columns


def flat_row(study: str, columns: Layout, trial: Trial) -> list[Any]:
    """A value for each column: None where there is none, and a list for several readings."""
    fields: dict[str, Any] = vars(trial) | {"study": study}
    fields["metadata"] = {key: as_cell(value) for key, value in trial.metadata.items()}
    return [fields[field] if key is None else fields[field].get(key) for field, key in columns.values()]


def trial_records(definition: StudyDefinition, trials: Sequence[Trial]) -> list[dict[str, Any]]:
    columns = layout(definition, trials)
    return [dict(zip(columns, flat_row(definition.name, columns, trial), strict=True)) for trial in trials]
