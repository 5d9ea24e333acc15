"""`.interlore/rules.yaml`: asking a model for rules, importing them and checking them."""
