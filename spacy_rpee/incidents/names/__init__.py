"""Who and what the arguments stand for."""
