"""What the lore commands print."""
