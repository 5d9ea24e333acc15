"""Decides which entries teach the same lesson, and which the opposite."""
