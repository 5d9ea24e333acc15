"""Sets a repository up."""
