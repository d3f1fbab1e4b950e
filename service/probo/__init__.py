"""Ask/tell optimisation of lab experiments."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from probo.client import Client

__all__ = ["Client"]


def __getattr__(name: str) -> Any:
    """Load the SDK on first use, so that the server and the simulations do not pay for httpx."""
    if name != "Client":
        raise AttributeError(f"module 'probo' has no attribute {name!r}")
    from probo.client import Client

    return Client
