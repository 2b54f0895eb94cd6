"""From labelled records to a trained pipeline."""
