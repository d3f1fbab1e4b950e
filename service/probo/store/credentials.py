"""Tokens, and the browser sessions that stand in for them. Only digests of their secrets are stored."""

from datetime import timedelta
from hashlib import sha256
from typing import Any, Literal, NamedTuple

import sqlalchemy as sa

from probo.schema.tokens import NewToken, Token
from probo.store.database import insert_new
from probo.store.tables import now, sessions, tokens

SessionKind = Literal["link", "cookie"]

_LIVE = sa.select(tokens).where(tokens.c.revoked_at.is_(None))
_BY_SECRET = _LIVE.where(tokens.c.digest == sa.bindparam("digest"))


class Stored(NamedTuple):
    id: int
    token: Token


def add(connection: sa.Connection, token: NewToken, secret: str) -> Stored | None:
    """None if a live token has this name, or any token this secret."""
    return _stored(insert_new(connection, tokens, **token.model_dump(), digest=_digest(secret), created_at=now()))


def by_secret(connection: sa.Connection, secret: str) -> Stored | None:
    return _stored(connection.execute(_BY_SECRET, {"digest": _digest(secret)}).first())


def by_name(connection: sa.Connection, name: str) -> Stored | None:
    return _stored(connection.execute(_LIVE.where(tokens.c.name == name)).first())


def every(connection: sa.Connection) -> list[Token]:
    return [_token(row) for row in connection.execute(sa.select(tokens).order_by(tokens.c.id))]


def revoke(connection: sa.Connection, stored: Stored) -> Token:
    revoked = sa.update(tokens).where(tokens.c.id == stored.id).values(revoked_at=now()).returning(tokens)
    return _token(connection.execute(revoked).one())


def add_session(connection: sa.Connection, token_id: int, kind: SessionKind, secret: str, lasts: timedelta) -> None:
    connection.execute(sa.delete(sessions).where(sessions.c.expires_at < now()))
    row = {"digest": _digest(secret), "token_id": token_id, "kind": kind, "expires_at": now() + lasts}
    connection.execute(sa.insert(sessions), row)


def by_session(connection: sa.Connection, kind: SessionKind, secret: str) -> Stored | None:
    this = sessions.c.digest == _digest(secret), sessions.c.kind == kind, sessions.c.expires_at > now()
    return _stored(connection.execute(_LIVE.join(sessions).where(*this)).first())


def drop_session(connection: sa.Connection, secret: str) -> bool:
    return connection.execute(sa.delete(sessions).where(sessions.c.digest == _digest(secret))).rowcount == 1


def _digest(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()


def _token(row: sa.Row[Any]) -> Token:
    return Token.model_validate(row, from_attributes=True)


def _stored(row: sa.Row[Any] | None) -> Stored | None:
    return Stored(row.id, _token(row)) if row else None
