"""The pipeline components, one file a factory."""
