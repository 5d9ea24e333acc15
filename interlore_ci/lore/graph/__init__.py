"""The advisory graph: what documents say about the parts of a system."""
