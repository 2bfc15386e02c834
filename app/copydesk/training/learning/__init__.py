"""Teaches a bundle a new model or a newsroom's own style, from a few examples and without torch."""
