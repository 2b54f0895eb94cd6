"""`rpee distill`: a small, quick pipeline that learns from a large one and unlabelled text."""
