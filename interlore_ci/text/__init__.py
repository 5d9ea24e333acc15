"""Words, phrases and similarity. Pure."""
