"""Reads journals, postmortems and remediation logs into entries."""
