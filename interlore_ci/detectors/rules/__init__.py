"""Rules say what breaking a principle looks like."""
