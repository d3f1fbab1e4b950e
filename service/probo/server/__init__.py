"""The server process: its settings, its application and its start."""
