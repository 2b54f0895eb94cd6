"""An incident's roles."""
