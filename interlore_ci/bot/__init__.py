"""`interlore ci`: one module for each kind of event, and the parts that they share."""
