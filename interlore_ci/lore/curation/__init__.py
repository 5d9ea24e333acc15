"""The life of a lesson: filing, classifying, promoting, ageing and archiving. Pure."""
