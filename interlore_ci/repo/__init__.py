"""Git, the index and the files that we keep."""
