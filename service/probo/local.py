"""What probo keeps for this user, so that on one machine nobody types a token.

The data folder holds the token, and the addresses at which this user's servers have accepted it.
"""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from platformdirs import user_data_path

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8000
DEFAULT_URL = f"http://{DEFAULT_HOST}:{DEFAULT_PORT}"

_SAME_ADDRESS = {"localhost": DEFAULT_HOST, "0.0.0.0": DEFAULT_HOST, "::": "::1"}


def data_dir() -> Path:
    """The user's data folder, made if need be."""
    folder = _folder()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def own_token() -> str:
    """The token that this user's servers accept, made on first use."""
    path = data_dir() / "token"
    if not path.exists():
        descriptor, draft = tempfile.mkstemp(dir=path.parent)  # readable by this user only
        with os.fdopen(descriptor, "w") as file:
            file.write(f"probo_{secrets.token_urlsafe(32)}")
            file.flush()
            os.fsync(descriptor)
        # A link appears whole and never replaces a file, so servers that start together agree on one token.
        with suppress(FileExistsError):
            os.link(draft, path)
        Path(draft).unlink()
    return path.read_text().strip()


def server_url(host: str, port: int) -> str:
    """Where a program on this machine reaches a server that listens on `host`."""
    host = _SAME_ADDRESS.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def remember_server(host: str, port: int) -> None:
    """Record that a server which accepts `own_token` listens here."""
    url = server_url(host.lower(), port)
    if url not in _servers():
        with (data_dir() / "servers").open("a") as file:
            file.write(f"{url}\n")


def saved_token(url: str) -> str | None:
    """This user's token if `url` is one of the user's own servers. No other server ever sees it."""
    parts = urlsplit(url)
    if parts.scheme == "http" and server_url(parts.hostname or "", parts.port or 80) in _servers():
        return own_token()
    return None


def _folder() -> Path:
    return user_data_path("probo", appauthor=False)


def _servers() -> list[str]:
    path = _folder() / "servers"
    return path.read_text().split() if path.exists() else []
