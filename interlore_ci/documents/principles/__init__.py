"""Principles, and what each forbids and asks for."""
