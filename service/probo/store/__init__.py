"""Tables and transactions, the same on SQLite and Postgres."""
