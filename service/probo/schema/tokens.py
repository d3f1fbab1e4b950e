"""Named tokens, and what each may do."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from probo.schema.base import Model
from probo.schema.study import StudyName

Role = Literal["read", "write", "admin"]
TokenName = StudyName


class NewToken(Model):
    name: TokenName
    """A person or an instrument. The history shows it beside each change."""
    role: Role = "write"
    """`write` includes `read`; `admin` includes both and manages tokens."""
    studies: Annotated[list[StudyName], Field(min_length=1, max_length=1_000)] | None = None
    """The studies that it reaches; null for all."""


class Token(NewToken):
    created_at: datetime
    revoked_at: datetime | None = None


class IssuedToken(Token):
    token: str
    """The secret. It is shown this once, and stored only as a hash."""


class Tokens(Model):
    tokens: list[Token]
