"""Thin JSON routes over the use cases."""
