"""One study's rows within one transaction. Every change made here also goes into the study's history."""

import threading
from collections.abc import Iterable, Sequence
from datetime import datetime
from hashlib import sha256
from typing import Any, Self, TypeVar

import sqlalchemy as sa
from cachetools import LRUCache, cached

from probo.errors import NotFound
from probo.schema.base import Model
from probo.schema.history import Action, Event
from probo.schema.study import Study, StudyDefinition, TrialCounts
from probo.schema.trial import Status, Trial
from probo.store import tables
from probo.store.database import insert_new
from probo.store.tables import now

_Model = TypeVar("_Model", bound=Model)
_study, _trial, _event = tables.studies.c, tables.trials.c, tables.events.c
_STUDY_ID = sa.bindparam("study", type_=sa.Integer)

# Built once: making a statement takes longer than running it.
_FIND = sa.select(tables.studies).where(_study.name == sa.bindparam("name"))
_LOCK = _FIND.with_for_update(key_share=True)
_UPDATE_STUDY = sa.update(tables.studies).where(_study.id == _STUDY_ID)
_DEFINITION = sa.select(tables.definitions.c.document).where(tables.definitions.c.study_id == _STUDY_ID)
_TRIALS = sa.select(*_trial[tuple(Trial.model_fields)]).where(_trial.study_id == _STUDY_ID).order_by(_trial.number)
_TRIAL = _TRIALS.where(_trial.number == sa.bindparam("trial"))
_RESULTS = _TRIALS.with_only_columns(*_trial["number", "status", "parameters", "values", "sd", "excluded"])
_COUNTS = (
    _TRIALS.with_only_columns(_trial.status, sa.func.count().label("trials")).order_by(None).group_by(_trial.status)
)
_INSERT_TRIAL = sa.insert(tables.trials)
_UPDATE_TRIAL = sa.update(tables.trials).where(_trial.study_id == _STUDY_ID, _trial.number == sa.bindparam("trial"))
_EVENTS = sa.select(*_event[tuple(Event.model_fields)]).where(_event.study_id == _STUDY_ID).order_by(_event.number)
_INSERT_EVENT = sa.insert(tables.events)


class Record:
    def __init__(self, connection: sa.Connection, row: sa.Row[Any], actor: str) -> None:
        self._connection = connection
        self._actor = actor
        self.id: int = row.id
        self.name: str = row.name
        self.definition_digest: str = row.definition_digest
        self.archived: bool = row.archived
        self.generation: int = row.generation
        self.last_trial: int = row.last_trial
        self.last_event: int = row.last_event
        self.created_at: datetime = row.created_at
        self.updated_at: datetime = row.updated_at

    @classmethod
    def find(cls, connection: sa.Connection, name: str, actor: str, *, lock: bool = False) -> Self:
        row = None if "\0" in name else connection.execute(_LOCK if lock else _FIND, {"name": name}).first()
        if row is None:
            raise NotFound.at("study", name, f"there is no study {name!r}; list the studies to see their names")
        return cls(connection, row, actor)

    @classmethod
    def create(
        cls, connection: sa.Connection, definition: StudyDefinition, actor: str, created_at: datetime, archived: bool
    ) -> Self | None:
        """A study with no trials and no history, or None if its name is taken."""
        document, digest = _serialised(definition)
        row = insert_new(
            connection,
            tables.studies,
            name=definition.name,
            definition_digest=digest,
            archived=archived,
            generation=0,
            last_trial=0,
            last_event=0,
            created_at=created_at,
            updated_at=created_at,
        )
        if row is None:
            return None
        connection.execute(sa.insert(tables.definitions), {"study_id": row.id, "document": document})
        return cls(connection, row, actor)

    @classmethod
    def listed(
        cls, connection: sa.Connection, actor: str, names: list[str] | None, archived: bool, after: str, limit: int
    ) -> list[Self]:
        query = sa.select(tables.studies).where(_study.archived == archived, _study.name > after)
        if names is not None:
            query = query.where(_study.name.in_(names))
        return [cls(connection, row, actor) for row in connection.execute(query.order_by(_study.name).limit(limit))]

    @property
    def definition(self) -> StudyDefinition:
        """Shared between requests: read it, never change it."""
        return self._parsed_definition()

    @cached(
        LRUCache(2_000_000, getsizeof=lambda study: 1_000 + len(study.parameters) * len(study.candidates or ())),
        key=lambda self: self.definition_digest,
        lock=threading.Lock(),
    )
    def _parsed_definition(self) -> StudyDefinition:
        return StudyDefinition.model_validate_json(self._run(_DEFINITION).scalar_one())

    def counts(self) -> TrialCounts:
        return TrialCounts(**{row.status: row.trials for row in self._run(_COUNTS)})

    def study(self) -> Study:
        return Study.model_construct(
            **dict(self.definition), archived=self.archived, created_at=self.created_at, counts=self.counts()
        )

    def trial(self, number: int) -> Trial:
        if not 1 <= number <= self.last_trial:
            known = f"its trials are 1 to {self.last_trial}" if self.last_trial else "ask for one first"
            raise NotFound.at("number", number, f"study {self.name!r} has no trial {number}; {known}")
        return _parsed(Trial, self._run(_TRIAL, trial=number))[0]

    def trials(
        self, status: Status | None = None, after: int = 0, limit: int | None = None, station: str | None = None
    ) -> list[Trial]:
        query = _TRIALS.where(_trial.number > after).limit(limit)
        if status:
            query = query.where(_trial.status == status)
        if station:
            query = query.where(_trial.station == station)
        return _parsed(Trial, self._run(query))

    def results(self) -> Sequence[sa.Row[Any]]:
        """The number, status, parameters, values, sd and exclusion of every trial, as plain rows."""
        return self._run(_RESULTS).all()

    def events(self, trial: int | None = None, after: int = 0, limit: int | None = None) -> list[Event]:
        """All events, those of one trial, or with `trial` 0 those of the study itself."""
        query = _EVENTS.where(_event.number > after).limit(limit)
        if trial is not None:
            query = query.where(_event.trial == (trial or None))
        return _parsed(Event, self._run(query))

    def earlier_states(self) -> Sequence[sa.Row[Any]]:
        """For each change of a trial in turn, its number and the changed fields as they were."""
        changes = _EVENTS.where(_event.trial.is_not(None), sa.cast(_event.before, sa.Text) != "{}")
        return self._run(changes.with_only_columns(_event.trial, _event.before)).all()

    def add(self, trials: Sequence[Trial], action: Action) -> None:
        """Store new trials, numbered on from `last_trial`."""
        if trials and action == "ask":
            self.generation += 1
        shown = {"status", "values", "sd", "station"}
        events = [
            self._event(action, trial.number, after=trial.model_dump(include=shown, exclude_defaults=True))
            for trial in trials
        ]
        self.append(trials, events)

    def update(self, changes: Iterable[tuple[Trial, Trial]], action: Action, reason: str | None = None) -> list[Trial]:
        """Store each trial's new state, given as (before, after). Returns them as they now stand."""
        standing, rows, events = [], [], []
        for before, after in changes:
            old, new = _difference(before.model_dump(), after.model_dump())
            if new:
                events.append(self._event(action, after.number, before=old, after=new, reason=reason))
                after = after.model_copy(update={"updated_at": events[-1].at})
                rows.append({"study": self.id, "trial": after.number, **after.model_dump(exclude={"number"})})
            standing.append(after)
        if rows:
            self._connection.execute(_UPDATE_TRIAL, rows)
        self.append([], events)
        return standing

    def redefine(self, definition: StudyDefinition, archived: bool, reason: str | None) -> None:
        old, new = _difference(
            self.definition.model_dump() | {"archived": self.archived}, definition.model_dump() | {"archived": archived}
        )
        if not new:
            return
        document, self.definition_digest = _serialised(definition)
        self.archived = archived
        self.generation += 1
        self._run(sa.update(tables.definitions).where(tables.definitions.c.study_id == _STUDY_ID), document=document)
        self._run(_UPDATE_STUDY, definition_digest=self.definition_digest, archived=archived)
        self.log("change", before=old, after=new, reason=reason)

    def log(self, action: Action, **details: Any) -> None:
        """Add an event of the study itself to its history."""
        self.append([], [self._event(action, None, **details)])

    def append(self, trials: Sequence[Trial], events: Sequence[Event]) -> None:
        """Store trials and events as they are, each numbered on from the last."""
        if not trials and not events:
            return
        for statement, items in (_INSERT_TRIAL, trials), (_INSERT_EVENT, events):
            if items:
                self._connection.execute(statement, [{"study_id": self.id, **item.model_dump()} for item in items])
        self.last_trial += len(trials)
        self.last_event = events[-1].number if events else self.last_event
        self.updated_at = now()
        self._run(
            _UPDATE_STUDY,
            generation=self.generation,
            last_trial=self.last_trial,
            last_event=self.last_event,
            updated_at=self.updated_at,
        )

    def _event(self, action: Action, trial: int | None, **details: Any) -> Event:
        self.last_event += 1
        return Event(number=self.last_event, at=now(), by=self._actor, action=action, trial=trial, **details)

    def _run(self, statement: sa.Executable, **values: Any) -> sa.CursorResult[Any]:
        return self._connection.execute(statement, {"study": self.id, **values})


def _parsed(model: type[_Model], rows: sa.CursorResult[Any]) -> list[_Model]:
    fields = list(rows.keys())
    return [model.model_validate(dict(zip(fields, row, strict=True))) for row in rows.all()]


def _serialised(definition: StudyDefinition) -> tuple[str, str]:
    document = definition.model_dump_json(include=set(StudyDefinition.model_fields))
    return document, sha256(document.encode()).hexdigest()


def _difference(before: dict[str, Any], after: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    changed = [field for field in after if after[field] != before[field]]
    return {field: before[field] for field in changed}, {field: after[field] for field in changed}
