"""The Python SDK."""

from probo.client.client import Client
from probo.client.study import StudyClient

__all__ = ["Client", "StudyClient"]
