"""From a document's event mentions to its incidents, as choices among options. Nothing here needs torch."""
