"""Decisions, principles and what is found between them. Pure."""
