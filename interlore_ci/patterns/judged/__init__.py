"""Tradeoffs that a model names: the requests, the checks on its replies, and what is kept of them."""
