"""The server's settings, from environment variables that start with PROBO_."""

from typing import Self

from pydantic import Field, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from probo import local
from probo.errors import InvalidInput
from probo.schema import limits


class ServerSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="PROBO_", env_ignore_empty=True, str_strip_whitespace=True)

    database_url: str = Field(default_factory=lambda: f"sqlite:///{local.data_dir() / 'probo.db'}", repr=False)
    admin_token: str | None = Field(None, pattern=r"^[ -~]+$", repr=False)  # what an HTTP header can carry
    max_body_mib: int = Field(limits.MAX_BODY_BYTES >> 20, ge=1)
    max_fits: int = Field(2, ge=1)
    max_waiting_fits: int = Field(64, ge=0)

    @classmethod
    def from_environment(cls) -> Self:
        try:
            return cls()
        except ValidationError as error:
            first = error.errors()[0]
            raise InvalidInput(f"PROBO_{str(first['loc'][0]).upper()}: {first['msg']}") from None
