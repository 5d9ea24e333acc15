"""Git, the cache and the files that we keep."""
