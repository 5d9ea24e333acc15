"""Reads and writes METAPATTERNS.md."""
