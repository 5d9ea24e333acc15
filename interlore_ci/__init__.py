"""Finds decisions that go against a team's principles, and repeated choices that should become principles."""

__version__ = "0.2.0"
