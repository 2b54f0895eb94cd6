"""The pipeline components, one file a factory."""

from ..doc import extensions  # noqa: F401 (the command registers them no earlier)
