"""The one vocabulary of the API, the SDK and the CLI."""
