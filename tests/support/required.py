"""Tests that need a program skip where it is absent, but never in CI."""

import os

import pytest


def missing(reason):
    (pytest.fail if os.environ.get("PROBO_TEST_NO_SKIP") else pytest.skip)(reason)
