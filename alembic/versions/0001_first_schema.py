"""Studies, trials, their history, and access."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

TIME = sa.DateTime(timezone=True)


def required(name, *definition):
    return sa.Column(name, *definition, nullable=False)


def study_key():
    return sa.Column("study_id", sa.Integer, sa.ForeignKey("studies.id"), primary_key=True, autoincrement=False)


def upgrade():
    op.create_table(
        "studies",
        sa.Column("id", sa.Integer, primary_key=True),
        required("name", sa.Text().with_variant(sa.Text(collation="C"), "postgresql")),
        required("definition_digest", sa.Text),
        required("archived", sa.Boolean),
        required("generation", sa.Integer),
        required("last_trial", sa.Integer),
        required("last_event", sa.Integer),
        required("created_at", TIME),
        required("updated_at", TIME),
    )
    op.create_index("studies_by_name", "studies", ["name"], unique=True)
    op.create_table("definitions", study_key(), required("document", sa.Text))
    op.create_table(
        "trials",
        study_key(),
        sa.Column("number", sa.Integer, primary_key=True),
        required("status", sa.Text),
        required("excluded", sa.Boolean),
        required("parameters", sa.JSON),
        required("values", sa.JSON),
        required("sd", sa.JSON),
        sa.Column("proposed", sa.JSON),
        sa.Column("prediction", sa.JSON),
        sa.Column("explanation", sa.JSON),
        sa.Column("station", sa.Text),
        sa.Column("label", sa.Text),
        sa.Column("note", sa.Text),
        sa.Column("measured_at", sa.Text),
        required("metadata", sa.JSON),
        sa.Column("reason", sa.Text),
        required("created_at", TIME),
        required("updated_at", TIME),
    )
    op.create_index("trials_by_status", "trials", ["study_id", "status", "number"])
    op.create_table(
        "events",
        study_key(),
        sa.Column("number", sa.Integer, primary_key=True),
        required("at", TIME),
        required("by", sa.Text),
        required("action", sa.Text),
        sa.Column("trial", sa.Integer),
        required("before", sa.JSON),
        required("after", sa.JSON),
        sa.Column("reason", sa.Text),
    )
    op.create_table(
        "tokens",
        sa.Column("id", sa.Integer, primary_key=True),
        required("name", sa.Text),
        required("digest", sa.Text),
        required("role", sa.Text),
        sa.Column("studies", sa.JSON),
        required("created_at", TIME),
        sa.Column("revoked_at", TIME),
    )
    op.create_index("tokens_by_digest", "tokens", ["digest"], unique=True)
    live = sa.text("revoked_at IS NULL")
    op.create_index("live_tokens_by_name", "tokens", ["name"], unique=True, sqlite_where=live, postgresql_where=live)
    op.create_table(
        "sessions",
        sa.Column("digest", sa.Text, primary_key=True),
        required("token_id", sa.Integer, sa.ForeignKey("tokens.id")),
        required("kind", sa.Text),
        required("expires_at", TIME),
    )
    op.create_table(
        "replies",
        sa.Column("token_id", sa.Integer, sa.ForeignKey("tokens.id"), primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
        required("fingerprint", sa.Text),
        sa.Column("answer", sa.Text),
        required("created_at", TIME),
    )
