"""Defaults that both the commands and the library use."""

DEFAULT_MODEL = "en_rpee"
